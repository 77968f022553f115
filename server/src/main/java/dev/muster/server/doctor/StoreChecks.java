package dev.muster.server.doctor;

import dev.muster.server.admin.DatabaseReport;
import dev.muster.server.admin.NodeReport;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Works out what is wrong with the places where nodes keep their configs. */
final class StoreChecks {
    private static final String EMBEDDED = "the embedded store";
    private static final String SAME_STORE =
            "Give every node the same database settings, or none, and restart those that differed."
                    + " muster config migrate moves configs between the embedded store and a database.";
    private static final String OWN_DATABASE =
            "Join the nodes in one cluster, or give each cluster a database of its own. Until then, a publish through one"
                    + " reaches the other late.";

    private final Map<String, NodeReport> nodes;
    private final Map<String, DatabaseReport> databases = new LinkedHashMap<>();
    private final List<Finding> findings = new ArrayList<>();

    private StoreChecks(Map<String, NodeReport> nodes) {
        this.nodes = nodes;
        nodes.forEach((address, report) -> {
            if (report.database() != null) databases.put(address, report.database());
        });
    }

    static List<Finding> of(Map<String, NodeReport> nodes, Collection<Map<String, NodeReport>> clusters) {
        StoreChecks checks = new StoreChecks(nodes);
        checks.relay(
                "database-unreachable",
                database ->
                        database.reachable() ? "" : "cannot reach " + database.location() + ": " + database.problem(),
                "Start the database, or mend the way to it or the login. Meanwhile a node serves the configs that it has and"
                        + " refuses to publish; it recovers alone.");
        checks.relay(
                "database-unwritable",
                database -> database.reachable() ? say("cannot write to", database, database.problem()) : "",
                "Make the database writable, or list the one that is in db.url.N.");
        if (!checks.findSplitClusters(clusters)) checks.relay("stores-differ", DatabaseReport::mismatch, SAME_STORE);
        if (!checks.findSharedDatabases())
            checks.relay("database-shared", database -> say("shares", database, database.rival()), OWN_DATABASE);
        checks.relay(
                "claim-check-off",
                database -> say("cannot tell who else uses", database, database.claimOff()),
                "Let the database user create and write Muster's own table, or create it from conf/mysql-schema.sql.");
        return checks.findings;
    }

    private static String say(String verb, DatabaseReport database, String detail) {
        return detail.isEmpty() ? "" : verb + " " + database.location() + ": " + detail;
    }

    /** One finding for each thing that nodes say, however many say it. */
    private void relay(String kind, Function<DatabaseReport, String> complaint, String remedy) {
        Groups.of(databases, complaint).forEach((text, addresses) -> {
            if (!text.isEmpty()) findings.add(new Finding(kind, String.join(", ", addresses) + ": " + text, remedy));
        });
    }

    /** A node that has never reached its database knows only that it is not embedded. */
    private boolean findSplitClusters(Collection<Map<String, NodeReport>> clusters) {
        int before = findings.size();
        for (Map<String, NodeReport> cluster : clusters) {
            Map<String, List<String>> byIdentity = Groups.of(
                    cluster,
                    report -> report.database() == null
                            ? EMBEDDED
                            : report.database().identity());
            if (!byIdentity.containsKey(EMBEDDED)) byIdentity.remove("");
            if (byIdentity.size() > 1) {
                findings.add(new Finding(
                        "stores-differ",
                        "The nodes keep their configs in different places: "
                                + Groups.describe(Groups.of(
                                        cluster,
                                        report -> report.database() == null
                                                ? EMBEDDED
                                                : report.database().location())),
                        SAME_STORE));
            }
        }
        return findings.size() > before;
    }

    /** This sees what the nodes cannot if their own check is off. A node that is in no cluster yet may join any. */
    private boolean findSharedDatabases() {
        int before = findings.size();
        Groups.of(databases, DatabaseReport::identity).forEach((identity, addresses) -> {
            long users = nodes.entrySet().stream()
                    .filter(node -> addresses.contains(node.getKey()))
                    .map(Map.Entry::getValue)
                    .map(report -> report.standalone() ? report.nodeId() : report.clusterId())
                    .filter(user -> !user.isEmpty())
                    .distinct()
                    .count();
            if (!identity.isEmpty() && users > 1) {
                findings.add(new Finding(
                        "database-shared",
                        "These nodes use one database but are not one cluster: " + String.join(", ", addresses),
                        OWN_DATABASE));
            }
        });
        return findings.size() > before;
    }
}
