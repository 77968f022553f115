package dev.muster.cluster;

import java.util.List;
import java.util.function.LongSupplier;

/**
 * What a node's transport is told at start.
 *
 * @param self the address that peers are told to dial; outgoing connections leave from it if this machine has it
 * @param bindHosts where the peer port listens; none for a node that takes no peers
 */
public record TransportSettings(
        NodeAddress self, List<String> bindHosts, PeerSecret secret, String softwareVersion, LongSupplier wallClockMs) {
    public TransportSettings {
        bindHosts = List.copyOf(bindHosts);
    }
}
