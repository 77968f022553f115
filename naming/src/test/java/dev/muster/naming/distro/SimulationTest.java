package dev.muster.naming.distro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.naming.format.Gossip;
import org.junit.jupiter.api.Test;

/** Replay a failure with {@code -Ddistro.seed=N -Ddistro.seeds=1}; search further with a larger count. */
class SimulationTest {
    @Test
    void afterAnyFaultsAllNodesAgreeAndNothingOldReturns() {
        long first = Long.getLong("distro.seed", 0);
        for (long seed = first; seed < first + Long.getLong("distro.seeds", 400); seed++) {
            try {
                Simulation.run(seed);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
            }
        }
    }

    @Test
    void aFirstMessageThatWaitedForAPausedNodeDoesNotLookFresh() {
        var lag = new ClockLag();
        lag.measure(Gossip.Message.newBuilder().setSentAt(1000).setLagMs(1).build(), 7000);
        assertThat(lag.isTrusted()).isFalse();

        lag.measure(Gossip.Message.newBuilder().setSentAt(7010).setLagMs(1).build(), 7011);
        assertThat(lag.isTrusted()).isTrue();
        assertThat(lag.ms(7011)).isEqualTo(1);
    }

    @Test
    void aSeedReplaysExactly() {
        assertThat(Simulation.run(7)).isEqualTo(Simulation.run(7)).isNotEqualTo(Simulation.run(11));
    }
}
