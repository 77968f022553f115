package dev.muster.naming.distro;

import dev.muster.naming.format.Gossip;

/** What the protocol asks of the world. None of these may call back into it before returning. */
interface Effects {
    /** For a node that has no peers to tell. */
    Effects NONE = new Effects() {
        @Override
        public void send(long node, Gossip.Message message) {}

        @Override
        public void flushWanted(boolean atOnce) {}

        @Override
        public void ready() {}
    };

    /** The message may be lost, repeated or overtaken. */
    void send(long node, Gossip.Message message);

    /** Items are waiting: call {@link DistroNode#flush} soon, or at once if a client or a repair waits on them. */
    void flushWanted(boolean atOnce);

    /** Called once, when the node has what its reachable peers have. */
    void ready();
}
