package dev.muster.bench.nacos;

import static dev.muster.bench.nacos.Fixtures.CONFIG_BYTES;
import static dev.muster.bench.nacos.Fixtures.CONNECTIONS;
import static dev.muster.bench.nacos.Fixtures.GROUP;

import dev.muster.bench.measure.Effort;
import dev.muster.bench.measure.Meter;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Suite;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Side;
import java.nio.file.Path;
import java.util.List;

/** What logins and TLS cost: Muster beside an open Muster. */
public final class AccessRows {
    private AccessRows() {}

    public static Suite suite(Path muster) {
        Side open = new MusterSide(muster, "");
        List<Row> rows = List.of(
                row("access-config-get", 25, "gRPC config get", AccessRows::configGet),
                row("access-register", 10, "gRPC ephemeral register", NacosRows.register(true)));
        List<Side> sides = List.of(open, new GuardedMuster(open, false), new GuardedMuster(open, true));
        return new Suite("access", "Logins and TLS", 1, List.of(), sides, rows);
    }

    private static Row row(String id, int warmCapSeconds, String title, NacosRows.Load load) {
        return NacosRows.cpu(id, Effort.of(warmCapSeconds, 2), title, Metric.NO_TARGET, load)
                .withVariants();
    }

    private static void configGet(Deployment servers, Meter meter) throws Exception {
        String content = Fixtures.content(Fixtures.nextRevision(), CONFIG_BYTES);
        try (var clients = SdkClients.config(servers)) {
            for (int i = 0; i < CONNECTIONS; i++) clients.get(i).publishConfig("read-" + i, GROUP, content);
            meter.measure(
                    CONNECTIONS,
                    i -> meter.tally().count(() -> content.equals(clients.get(i).getConfig("read-" + i, GROUP, 3000))));
        }
    }
}
