package dev.muster.acceptance.harness;

import java.io.IOException;
import java.util.Collection;
import java.util.stream.Collectors;

/** Drops packets between the nodes that share one peer port, and only inside the tests' own network namespace. */
final class Firewall {
    private final Sandbox sandbox;
    private final int peerPort;
    private final String table;
    private boolean inUse;

    Firewall(Sandbox sandbox, int peerPort) throws IOException {
        Prerequisites.requireOwnNetwork();
        this.sandbox = sandbox;
        this.peerPort = peerPort;
        this.table = "table inet port" + peerPort;
    }

    /** Silently, in both directions, and in addition to the cuts already made. */
    void cut(Collection<Node> some, Collection<Node> others) throws IOException {
        add(rules(some, others) + rules(others, some));
    }

    /** Only the connections that the first nodes dial. */
    void cutOneWay(Collection<Node> from, Collection<Node> to) throws IOException {
        add(rule(from, to, "dport") + rule(to, from, "sport"));
    }

    private void add(String rules) throws IOException {
        if (!inUse) {
            Prerequisites.requireCommand(sandbox, "nft", "list", "tables");
        }
        inUse = true;
        sandbox.execute("nft", "%s { chain cut { type filter hook input priority 0; %s}; }".formatted(table, rules));
    }

    void clear() throws IOException {
        if (inUse) {
            sandbox.execute("nft", "delete " + table);
        }
        inUse = false;
    }

    private String rules(Collection<Node> from, Collection<Node> to) {
        return rule(from, to, "dport") + rule(from, to, "sport");
    }

    private String rule(Collection<Node> from, Collection<Node> to, String end) {
        return "ip saddr %s ip daddr %s tcp %s %d drop; ".formatted(hosts(from), hosts(to), end, peerPort);
    }

    private static String hosts(Collection<Node> nodes) {
        return nodes.stream().map(Node::host).collect(Collectors.joining(", ", "{ ", " }"));
    }
}
