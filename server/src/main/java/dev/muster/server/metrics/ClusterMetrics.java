package dev.muster.server.metrics;

import dev.muster.cluster.AddressStatus;
import dev.muster.consensus.ClusterLink;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.LogStatus;
import dev.muster.nacos.wire.Metrics;
import dev.muster.server.admin.Version;
import java.io.File;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The node, its peers and the log. A standalone has no {@code link}. */
public record ClusterMetrics(LogNode log, @Nullable ClusterLink link, Path data) implements Metrics.Source {
    @Override
    public void report(Metrics.Sheet sheet) {
        LogStatus status = log.status();
        sheet.gauge(
                "muster_node_version",
                "Always 1. The cluster id is empty until the cluster is founded.",
                1,
                "version",
                Version.current(),
                "cluster_id",
                link == null ? "standalone " + status.self() : Objects.toString(status.clusterId(), ""));
        sheet.gauge("muster_cluster_voters", "Members that vote.", status.voters());
        sheet.gauge("muster_cluster_voters_up", "Voters that this node is, or is connected to.", (double)
                status.members().stream()
                        .filter(member -> member.voter() && member.up())
                        .count());
        sheet.gauge(
                "muster_cluster_survivable_failures",
                "How many of all voters may be down while writes go on.",
                status.survivesFailures());
        sheet.gauge("muster_log_role", "Always 1.", 1, "engine", status.engine().word(), "role", status.roleWord());
        sheet.flag("muster_log_is_leader", "Whether this node leads.", status.role() == LogStatus.Role.LEADER);
        sheet.flag("muster_log_has_leader", "Whether this node knows a leader.", status.leader() != null);
        sheet.flag("muster_log_writable", "Whether a durable write would be taken now.", status.obstacle() == null);
        sheet.flag("muster_log_behind", "Whether this node may lack an acknowledged write.", status.behind());
        sheet.gauge("muster_log_epoch", "Rises with each election.", (double) status.epoch());
        sheet.gauge(
                "muster_log_last_entry_epoch",
                "The epoch of the last entry on this node's disk: the first half of ZAB's zxid.",
                (double) status.lastEntry().epoch());
        sheet.gauge("muster_log_last_entry_index", "The index of that entry: the second half of ZAB's zxid.", (double)
                status.lastEntry().index());
        sheet.gauge("muster_log_applied_index", "Commands that this node has applied.", (double) status.appliedIndex());
        File folder = data.toFile();
        sheet.gauge("muster_disk_free_bytes", "Room left on the data folder's disk.", (double) folder.getUsableSpace());
        if (link == null) return;
        for (AddressStatus peer : link.transport().addresses()) {
            if (peer.state() == AddressStatus.State.SELF) continue;
            String[] label = {"peer", peer.address().toString()};
            boolean up = peer.state() == AddressStatus.State.CONNECTED;
            sheet.flag("muster_peer_up", "Whether this node is connected to the peer.", up, label);
            sheet.gauge(
                    "muster_peer_clock_skew_seconds",
                    "How far the peer's clock was last seen to be ahead.",
                    peer.clockSkewMs() / 1000.0,
                    label);
        }
    }
}
