package dev.muster.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.server.console.TrafficHistory.Totals;
import io.vertx.core.json.JsonObject;
import org.junit.jupiter.api.Test;

class TrafficHistoryTest {
    private static final long SECOND = 1_000_000_000L;

    private final TrafficHistory history = new TrafficHistory();

    @Test
    void givesRatesForTheTimeThatPassed() {
        history.add(new Totals(SECOND, 100, 100, 0, 7, 1));
        history.add(new Totals(11 * SECOND, 600, 500, 200_000_000, 27, 3));
        history.add(new Totals(11 * SECOND + 1, 601, 500, 200_000_000, 27, 3));
        history.add(new Totals(16 * SECOND, 605, 500, 200_000_000, 27, 0));

        assertThat(history.toJson())
                .containsExactly(
                        JsonObject.of("requests", 50.0, "latencyMs", 0.5, "pushes", 2.0, "connections", 3),
                        JsonObject.of("requests", 1.0, "latencyMs", 0.0, "pushes", 0.0, "connections", 0));
    }

    @Test
    void keepsOnlyTheNewest() {
        for (int i = 0; i <= 1000; i++) history.add(new Totals(5 * SECOND * i, 0, 0, 0, 0, i));

        assertThat(history.toJson()).hasSize(TrafficHistory.MAX_SAMPLES);
        assertThat(history.toJson()
                        .getJsonObject(TrafficHistory.MAX_SAMPLES - 1)
                        .getInteger("connections"))
                .isEqualTo(1000);
    }
}
