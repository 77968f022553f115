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
        if (!inUse) {
            Prerequisites.requireCommand(sandbox, "nft", "list", "tables");
        }
        inUse = true;
        sandbox.execute(
                "nft",
                "%s { chain cut { type filter hook input priority 0; %s %s }; }"
                        .formatted(table, rules(some, others), rules(others, some)));
    }

    void clear() throws IOException {
        if (inUse) {
            sandbox.execute("nft", "delete " + table);
        }
        inUse = false;
    }

    private String rules(Collection<Node> from, Collection<Node> to) {
        return "ip saddr %1$s ip daddr %2$s tcp dport %3$d drop; ip saddr %1$s ip daddr %2$s tcp sport %3$d drop;"
                .formatted(hosts(from), hosts(to), peerPort);
    }

    private static String hosts(Collection<Node> nodes) {
        return nodes.stream().map(Node::host).collect(Collectors.joining(", ", "{ ", " }"));
    }
}
