package dev.muster.naming.inquiry;

import dev.muster.naming.Client;
import dev.muster.naming.InstanceKey;
import dev.muster.naming.ServiceName;
import org.jspecify.annotations.Nullable;

/**
 * A client, or one thing that it publishes or subscribes to.
 *
 * @param node the address of the node that answers for it
 * @param service null only for {@link Relation#PRESENT}
 * @param instance set only for {@link Relation#PUBLISHES}
 */
public record Tie(
        String node,
        Client client,
        @Nullable ServiceName service,
        @Nullable InstanceKey instance) {
    /** The names travel between nodes. */
    public enum Relation {
        PRESENT,
        PUBLISHES,
        SUBSCRIBES
    }
}
