package dev.muster.server.doctor;

import dev.muster.cluster.AddressStatus.State;
import dev.muster.cluster.NodeAddress;
import dev.muster.consensus.LogStatus;
import dev.muster.server.admin.NodeReport;
import dev.muster.server.settings.Addresses;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Works out what is wrong with a cluster from what its nodes say. */
public final class Diagnosis {
    private static final long MAX_SKEW_MS = 250;
    private static final long MAX_SYNC_DELAY_MS = 10_000;

    private final Map<String, NodeReport> nodes;
    private final Map<String, NodeReport> clustered = new LinkedHashMap<>();
    private final Set<Finding> findings = new LinkedHashSet<>();

    private Diagnosis(Survey survey) {
        nodes = survey.reports();
        nodes.forEach((address, report) -> {
            if (!report.standalone()) clustered.put(address, report);
        });
    }

    /** {@code earlier} is the same as {@code latest}, or was taken a few seconds before if {@link #checksumsDiffer}. */
    public static List<Finding> of(Survey earlier, Survey latest) {
        Diagnosis diagnosis = new Diagnosis(latest);
        latest.silent()
                .values()
                .forEach(
                        reason -> diagnosis.found(
                                "unreachable-node",
                                reason,
                                "Start the node, or open its main port; if it refused, give this command the peer secret. If it is gone for good, use muster cluster remove."));
        diagnosis.checkTogetherness(latest.silent().size());
        diagnosis.checkMemberLists();
        diagnosis.clustered.forEach((address, report) ->
                diagnosis.checkLinks(address, report, latest.silent().keySet()));
        diagnosis.checkWrites();
        diagnosis.findings.addAll(StoreChecks.of(diagnosis.nodes, diagnosis.clusters()));
        diagnosis.checkVersions();
        diagnosis.checkChecksums(earlier);
        return List.copyOf(diagnosis.findings);
    }

    public static boolean checksumsDiffer(Survey survey) {
        return new Diagnosis(survey)
                .clusters().stream()
                        .anyMatch(cluster ->
                                Groups.of(cluster, NodeReport::checksum).size() > 1);
    }

    private void checkTogetherness(int silentCount) {
        List<String> alone = nodes.keySet().stream()
                .filter(address -> !clustered.containsKey(address))
                .toList();
        if (!alone.isEmpty() && nodes.size() + silentCount > 1) {
            found(
                    "standalone",
                    "These nodes are standalone, so each looks healthy and holds different data: "
                            + String.join(", ", alone),
                    "Save a snapshot of each. Keep the data of one node, empty the data folders of the others, give all the same"
                            + " cluster.conf and peer secret, and start them with -m cluster.");
        }
        Map<String, List<String>> byCluster = Groups.of(clustered, NodeReport::clusterId);
        byCluster.remove("");
        if (byCluster.size() > 1) {
            found(
                    "separate-clusters",
                    "The nodes form separate clusters: " + Groups.describe(byCluster),
                    "Save a snapshot of each cluster and keep one. Empty the data folders of the others' nodes, start them with"
                            + " the kept cluster's list, and use muster cluster add.");
        }
    }

    private void checkMemberLists() {
        Map<String, List<String>> byList = Groups.of(clustered, report -> new TreeSet<>(report.listed()).toString());
        if (byList.size() > 1) {
            found(
                    "member-lists-differ",
                    "The member lists differ: " + Groups.describe(byList),
                    "Give every node the same cluster.conf, and restart them one at a time.");
        }
        for (NodeReport report : clustered.values()) {
            long voters =
                    report.members().stream().filter(NodeReport.Member::voter).count();
            long count = voters > 0 ? voters : report.listed().size();
            if (count % 2 == 0) {
                found(
                        "even-count",
                        "The number of voters is even: " + LogStatus.resilienceOf((int) count),
                        "Add a node, or remove one.");
            }
        }
    }

    private void checkLinks(String address, NodeReport report, Set<String> silent) {
        for (NodeReport.Link link : report.links()) {
            if (link.state().equals(State.CONNECTED.name())) {
                // Each pair of nodes is reported by the one that is behind.
                if (link.clockSkewMs() > MAX_SKEW_MS) {
                    found(
                            "clock-skew",
                            "The clock of %s is %d ms ahead of that of %s"
                                    .formatted(link.address(), link.clockSkewMs(), address),
                            "Run NTP on every node. No data depends on the clocks, but the times in history and logs do.");
                }
            } else if (!link.state().equals(State.SELF.name()) && !silent.contains(link.address())) {
                found(
                        "peer-unreachable",
                        "%s has no connection to the peer port of %s: %s"
                                .formatted(address, link.address(), link.detail()),
                        remedy(link));
            }
        }
    }

    private static String remedy(NodeReport.Link link) {
        if (link.state().equals(State.WRONG_SECRET.name()))
            return "Give every node the same nacos.core.auth.server.identity.key and .value.";
        if (link.state().equals(State.OTHER_CLUSTER.name()) || link.state().equals(State.DUPLICATE_ID.name())) {
            return "Empty the data folder of the node that does not belong, or take it out of cluster.conf.";
        }
        if (link.state().equals(State.UNTRUSTED.name()) || link.detail().contains("enableTls")) {
            return "Give every node the same settings for TLS between nodes, and a certificate that the others trust.";
        }
        return "Run that node in cluster mode, and open port "
                + NodeAddress.parse(link.address(), Addresses.DEFAULT_PORT).peerPort()
                + " between the nodes. If it has left the cluster, take it out of cluster.conf.";
    }

    private void checkWrites() {
        nodes.forEach((address, report) -> {
            if (report.leader().isEmpty() && !report.standalone()) {
                found(
                        "no-leader",
                        address + " has no leader: " + report.obstacle(),
                        "Bring a majority of the voters up and into contact. If a majority is lost for good, save a snapshot from a"
                                + " survivor and restore it as a new cluster.");
            } else if (!report.obstacle().isEmpty()) {
                found(
                        "cannot-write",
                        address + " cannot take durable writes: " + report.obstacle(),
                        "Remove that cause; the node's log says more.");
            }
        });
    }

    private void checkVersions() {
        Map<String, List<String>> byVersion = Groups.of(nodes, NodeReport::version);
        if (byVersion.size() > 1)
            found(
                    "mixed-versions",
                    "The nodes run different versions: " + Groups.describe(byVersion),
                    "Finish the upgrade, one node at a time.");
    }

    /** Checksums also differ while writes are on their way, so only a difference that stands still or lasts counts. */
    private void checkChecksums(Survey earlier) {
        for (Map<String, NodeReport> cluster : clusters()) {
            Map<String, List<String>> byChecksum = Groups.of(cluster, NodeReport::checksum);
            boolean still = cluster.entrySet().stream().allMatch(node -> {
                NodeReport before = earlier.reports().get(node.getKey());
                return before != null
                        && before.checksum().equals(node.getValue().checksum());
            });
            boolean lasting = cluster.values().stream().anyMatch(report -> report.syncDelayMs() > MAX_SYNC_DELAY_MS);
            if (byChecksum.size() > 1 && (still || lasting)) {
                found(
                        "checksums-diverged",
                        "The checksums of the ephemeral instances have diverged: " + Groups.describe(byChecksum),
                        "Mend the connections between the nodes, and they converge alone. If they are connected, restart the odd one.");
            }
        }
    }

    private Collection<Map<String, NodeReport>> clusters() {
        Map<String, Map<String, NodeReport>> clusters = new TreeMap<>();
        clustered.forEach((address, report) -> clusters.computeIfAbsent(report.clusterId(), id -> new LinkedHashMap<>())
                .put(address, report));
        return clusters.values();
    }

    private void found(String kind, String problem, String remedy) {
        findings.add(new Finding(kind, problem, remedy));
    }
}
