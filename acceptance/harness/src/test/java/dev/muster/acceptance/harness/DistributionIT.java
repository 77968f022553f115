package dev.muster.acceptance.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Comes before the other modules, so the shared copy is made while no test competes with it. */
class DistributionIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void theTunedJvmAddsNothingToWhatTheServerPrints() throws IOException {
        assertThat(sandbox.node().set("muster.unknown", "x").refusal()).contains("muster.unknown");
    }
}
