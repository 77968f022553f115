package dev.muster.server.metrics;

import dev.muster.config.ConfigStore;
import dev.muster.config.embedded.EmbeddedConfigStore;
import dev.muster.nacos.wire.ConfigBackend;
import dev.muster.nacos.wire.Metrics;
import dev.muster.sql.DatabaseStatus;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Configs, and their database if they are in one. */
public record ConfigMetrics(ConfigBackend backend, Supplier<@Nullable DatabaseStatus> database)
        implements Metrics.Source {
    @Override
    public void report(Metrics.Sheet sheet) {
        ConfigStore store = backend.store();
        sheet.gauge(
                "muster_configs",
                "Configs that this node serves.",
                store.index().configs().size());
        sheet.gauge(
                "muster_config_listeners",
                "Pairs of a client of this node and a config that it listens to.",
                backend.listeners().byKey().values().stream()
                        .mapToInt(Set::size)
                        .sum());
        if (store instanceof EmbeddedConfigStore embedded)
            sheet.quota("configs", embedded.usedBytes(), embedded.quotaBytes());
        DatabaseStatus status = database.get();
        if (status != null) report(sheet, status);
    }

    private static void report(Metrics.Sheet sheet, DatabaseStatus status) {
        sheet.flag("muster_database_up", "Whether this node can read the database.", status.reachable());
        sheet.flag(
                "muster_database_conflict",
                "Whether another cluster uses the database, or a peer uses another.",
                !status.rival().isEmpty() || !status.mismatch().isEmpty());
        sheet.gauge(
                "muster_database_sync_age_seconds",
                "All that was stored this long ago is served. NaN until the first check.",
                status.msSinceSync() < 0 ? Double.NaN : status.msSinceSync() / 1000.0);
        String connections = "Connections of this node's pool.";
        sheet.gauge("muster_database_connections", connections, status.activeConnections(), "state", "active");
        sheet.gauge("muster_database_connections", connections, status.idleConnections(), "state", "idle");
        sheet.counter("muster_database_slow_queries_total", "Reads and writes of over a second.", status.slowQueries());
        sheet.counter(
                "muster_database_failed_dumps_total",
                "Failures to read rows into memory, or to write them to the local copy.",
                status.failedDumps());
    }
}
