package dev.muster.naming;

import org.jspecify.annotations.Nullable;

/**
 * An instance as it was registered, with whoever keeps it alive.
 *
 * @param holder null for a persistent instance
 */
public record Listing(Instance registered, Registry.@Nullable Holder holder) {
    public enum Kind {
        CONNECTION,
        HEARTBEAT,
        PERSISTENT
    }

    public Kind kind() {
        return holder == null ? Kind.PERSISTENT : holder.isConnection() ? Kind.CONNECTION : Kind.HEARTBEAT;
    }
}
