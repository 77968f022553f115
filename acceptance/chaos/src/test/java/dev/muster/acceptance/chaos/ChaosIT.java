package dev.muster.acceptance.chaos;

import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.sdk.Clients;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

class ChaosIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @RegisterExtension
    final Clients clients = new Clients();

    /** One window, with faults that no other quick drill causes under all three protocols. */
    @Test
    @Timeout(value = 8, unit = TimeUnit.MINUTES)
    void everyPromiseIsKeptUnderFourFaults() throws Exception {
        new Chaos(sandbox, clients, 1).run(0, List.of("CLOCK_JUMP", "FULL_DISK", "WIPED_FOLDER", "ONE_WAY_PARTITION"));
    }

    @Test
    @Tag("long")
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void everyPromiseIsKeptUnderRandomFaults() throws Exception {
        String only = System.getProperty("muster.faults", "").strip();
        new Chaos(sandbox, clients, Long.getLong("muster.seed", System.nanoTime()))
                .run(
                        Integer.getInteger("muster.minutes", 5),
                        only.isEmpty() ? List.of() : List.of(only.split("\\s*,\\s*")));
    }
}
