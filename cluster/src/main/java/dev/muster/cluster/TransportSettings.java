package dev.muster.cluster;

import dev.muster.cluster.tls.Tls;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a node's transport is told at start.
 *
 * @param self the address that peers are told to dial; outgoing connections leave from it if this machine has it
 * @param bindHosts where the peer port listens; none for a node that takes no peers
 * @param tls null for plain TCP
 */
public record TransportSettings(
        NodeAddress self,
        List<String> bindHosts,
        PeerSecret secret,
        String softwareVersion,
        LongSupplier wallClockMs,
        @Nullable Tls tls) {
    public TransportSettings {
        bindHosts = List.copyOf(bindHosts);
    }
}
