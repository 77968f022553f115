package dev.muster.server.metrics;

import dev.muster.nacos.wire.Metrics;
import dev.muster.zookeeper.port.RequestCounts;
import dev.muster.zookeeper.port.Traffic;
import dev.muster.zookeeper.port.ZooKeeperServer;
import dev.muster.zookeeper.tree.Tree;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The znode tree, which every node holds, and the load on this node's ZooKeeper ports, if they are open. */
public record ZooKeeperMetrics(
        Tree tree, long expired, long quotaBytes, @Nullable ZooKeeperServer server) implements Metrics.Source {
    /** Gives the family a series before the first request. */
    private static final RequestCounts.Count NO_PINGS = new RequestCounts.Count("ping", "ok", 0);

    @Override
    public void report(Metrics.Sheet sheet) {
        sheet.gauge(
                "muster_zookeeper_znodes",
                "Znodes, with the built-in ones.",
                tree.root().subtreeCount());
        sheet.gauge("muster_zookeeper_data_bytes", "The data of all znodes.", (double)
                tree.root().subtreeBytes());
        sheet.gauge("muster_zookeeper_ephemerals", "Ephemeral znodes.", tree.ephemerals());
        sheet.gauge(
                "muster_zookeeper_sessions",
                "ZooKeeper sessions in the cluster.",
                tree.sessions().size());
        sheet.counter("muster_zookeeper_sessions_expired_total", "Sessions that this node expired as leader.", expired);
        if (server != null) sheet.quota("zookeeper", tree.bytes(), quotaBytes);

        Traffic traffic = server == null ? Traffic.NONE : server.traffic();
        sheet.gauge("muster_zookeeper_connections", "Open connections to the ZooKeeper ports.", traffic.connections());
        sheet.gauge("muster_zookeeper_watches", "ZooKeeper watches on this node.", traffic.watches());
        sheet.gauge("muster_zookeeper_requests_in_progress", "Requests that wait for the log.", traffic.inProgress());
        List<RequestCounts.Count> counts = server == null ? List.of() : server.requests();
        for (RequestCounts.Count count : counts.isEmpty() ? List.of(NO_PINGS) : counts) {
            sheet.counter(
                    "muster_zookeeper_requests_total",
                    "ZooKeeper requests that have ended.",
                    count.requests(),
                    "operation",
                    count.operation(),
                    "outcome",
                    count.outcome());
        }
    }
}
