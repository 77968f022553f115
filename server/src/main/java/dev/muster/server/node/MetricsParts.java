package dev.muster.server.node;

import dev.muster.consensus.LogNode;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.Metrics;
import dev.muster.server.metrics.ClientMetrics;
import dev.muster.server.metrics.ClusterMetrics;
import dev.muster.server.metrics.ConfigMetrics;
import dev.muster.server.metrics.NamingMetrics;

/** Says what a scrape reports. Nothing of it is loaded before the first one. */
final class MetricsParts {
    private MetricsParts() {}

    static void start(Basics basics, Backend backend, LogNode log, ConfigParts configs) {
        backend.metrics().add(sheet -> report(sheet, basics, backend, log, configs));
    }

    private static void report(Metrics.Sheet sheet, Basics basics, Backend backend, LogNode log, ConfigParts configs) {
        new ClusterMetrics(log, basics.link(), basics.settings().data()).report(sheet);
        new NamingMetrics(backend.naming()).report(sheet);
        new ConfigMetrics(backend.configs(), configs::databaseStatus).report(sheet);
        new ClientMetrics(
                        backend.calls().connections(),
                        backend.access().logins(),
                        basics.settings().ports())
                .report(sheet);
    }
}
