package dev.muster.cluster;

import org.jspecify.annotations.Nullable;

/**
 * How dialling one address is going.
 *
 * @param detail the cause and its remedy, for an operator
 * @param peer the node that was last connected there
 * @param clockSkewMs how far that node's wall clock was last measured to be ahead of this one's
 */
public record AddressStatus(
        NodeAddress address,
        State state,
        String detail,
        @Nullable Peer peer,
        long clockSkewMs) {
    public enum State {
        /** The first attempt has no outcome yet. */
        CONNECTING,
        CONNECTED,
        /** The address leads back to this node. */
        SELF,
        UNRESOLVED,
        REFUSED,
        TIMED_OUT,
        DISCONNECTED,
        NOT_MUSTER,
        /** One end does not accept the other's certificate. */
        UNTRUSTED,
        WRONG_SECRET,
        OTHER_CLUSTER,
        INCOMPATIBLE,
        DUPLICATE_ID
    }
}
