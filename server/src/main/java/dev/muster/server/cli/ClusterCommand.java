package dev.muster.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.server.admin.DatabaseReport;
import dev.muster.server.admin.NodeReport;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code muster cluster}. Any node takes these commands. */
@Command(name = "cluster", description = "Show or change a cluster.", subcommands = DevCommand.class)
public final class ClusterCommand {
    private static final String MEMBER = "A member's id, or its address.";

    @Command(
            description =
                    "Show the members, the leader, how many failures the cluster survives, and where its configs are.")
    void status(
            @Mixin Target target,
            @Option(names = "--json", description = "Print the node's whole report as JSON.") boolean json)
            throws IOException {
        NodeReport report = target.client().status(target.node());
        System.out.println(json ? report.toJson().encodePrettily() : describe(report));
    }

    @Command(description = "Add a node that is running, empty, and lists this cluster. It votes once it has caught up.")
    void add(
            @Mixin Target target,
            @Option(names = "--observer", description = "Let it serve clients, but never vote or lead.")
                    boolean observer,
            @Parameters(paramLabel = "HOST[:PORT]", description = "The new node.") String node)
            throws IOException {
        change(target, observer ? "add-observer" : "add", node);
    }

    @Command(description = "Remove a member. Refused if those that remain and are up would be no majority.")
    void remove(@Mixin Target target, @Parameters(paramLabel = "MEMBER", description = MEMBER) String node)
            throws IOException {
        change(target, "remove", node);
    }

    @Command(name = "transfer-leader", description = "Make another voter the leader.")
    void transferLeader(
            @Mixin Target target,
            @Parameters(
                            paramLabel = "MEMBER",
                            arity = "0..1",
                            defaultValue = "",
                            description = MEMBER + " Default: any other voter.")
                    String node)
            throws IOException {
        change(target, "transfer-leader", node);
    }

    private static void change(Target target, String operation, String node) throws IOException {
        System.out.println(AdminClient.text(
                target.client().manage(target.node(), operation + "?node=" + URLEncoder.encode(node, UTF_8))));
    }

    static String describe(NodeReport report) {
        List<String> lines = new ArrayList<>();
        if (report.standalone()) {
            lines.add(report.address() + " is standalone: it is alone, and survives 0 failures.");
        } else if (report.members().isEmpty()) {
            lines.add(report.address() + " is in no cluster yet. Its list is " + String.join(", ", report.listed())
                    + ".");
        } else {
            lines.add("Cluster %s as %s sees it, in epoch %d, with %d writes applied"
                    .formatted(report.clusterId(), report.address(), report.epoch(), report.appliedIndex()));
            int width = report.members().stream()
                    .mapToInt(member -> member.address().length())
                    .reduce(7, Math::max);
            String row = "%-16s  %-" + width + "s  %-8s  %s";
            lines.add(row.formatted("ID", "ADDRESS", "ROLE", "STATE"));
            report.members().stream()
                    .sorted(Comparator.comparing(NodeReport.Member::address))
                    .forEach(member -> lines.add(row.formatted(
                            member.id(),
                            member.address(),
                            member.leader() ? "leader" : member.voter() ? "follower" : "learner",
                            member.up() ? "UP" : "DOWN")));
            lines.add(Character.toUpperCase(report.resilience().charAt(0))
                    + report.resilience().substring(1) + ".");
        }
        lines.add(describeLog(report));
        if (!report.obstacle().isEmpty()) lines.add("Durable writes through this node fail now: " + report.obstacle());
        lines.add("Configs are in " + describe(report.database()) + ".");
        return String.join("\n", lines);
    }

    private static String describeLog(NodeReport report) {
        boolean zab = report.engine().equals("zab");
        String position =
                report.lastEntry().isEmpty() ? "" : (zab ? ", last zxid " : ", last entry ") + report.lastEntry();
        return "The log runs on %s. This node: %s, epoch %d%s."
                .formatted(zab ? "ZAB" : "Raft", report.role(), report.epoch(), position);
    }

    private static String describe(@Nullable DatabaseReport database) {
        if (database == null) return "the embedded store";
        String place = "the database " + database.location();
        if (database.problem().isEmpty()) return place;
        return place + ", which this node cannot " + (database.reachable() ? "write to: " : "reach: ")
                + database.problem();
    }
}
