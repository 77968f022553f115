package dev.muster.bench.nacos;

import static dev.muster.bench.nacos.Fixtures.CONFIG_BYTES;
import static dev.muster.bench.nacos.Fixtures.CONNECTIONS;
import static dev.muster.bench.nacos.Fixtures.GROUP;

import dev.muster.bench.measure.Meter;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Suite;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Side;
import java.util.List;

/** What logins and TLS cost: Muster beside an open Muster. */
public final class AccessRows {
    private AccessRows() {}

    public static Suite suite(Side open, boolean tls) {
        String group = tls ? "tls" : "login";
        List<Row> rows = List.of(
                NacosRows.cpu(
                        group + "-config-get", group, 1, "gRPC config get", Metric.NO_TARGET, AccessRows::configGet),
                NacosRows.cpu(
                        group + "-register",
                        group,
                        1,
                        "gRPC ephemeral register",
                        Metric.NO_TARGET,
                        NacosRows.register(true)));
        return new Suite(rows, open, null, new GuardedMuster(open, tls));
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
