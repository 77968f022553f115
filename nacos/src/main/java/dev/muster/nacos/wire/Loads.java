package dev.muster.nacos.wire;

import dev.muster.cluster.NodeAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** How the clients are spread over the nodes that answered and serve. */
public record Loads(List<Node> nodes) {
    /**
     * One node.
     *
     * @param clients its gRPC clients
     * @param connections its HTTP connections too
     */
    public record Node(NodeAddress address, int clients, int connections) {}

    /** Leave {@code keep} clients on one node, and send those above that to another. */
    public record Move(NodeAddress from, int keep, NodeAddress to) {}

    public int total() {
        return nodes.stream().mapToInt(Node::clients).sum();
    }

    public double average() {
        return nodes.isEmpty() ? 0 : (double) total() / nodes.size();
    }

    public int least() {
        return nodes.stream().mapToInt(Node::clients).min().orElse(0);
    }

    public int most() {
        return nodes.stream().mapToInt(Node::clients).max().orElse(0);
    }

    /**
     * The moves, in order, that level the nodes; none if every node is within {@code tolerance} of the average. No node
     * both gives and takes.
     */
    public List<Move> levelling(double tolerance) {
        List<Move> moves = new ArrayList<>();
        if (most() <= average() * (1 + tolerance) && least() >= average() * (1 - tolerance)) return moves;
        List<Node> fullestFirst = nodes.stream()
                .sorted(Comparator.comparingInt(Node::clients).reversed())
                .toList();
        int[] surplus = new int[nodes.size()];
        int total = total();
        for (int i = 0; i < surplus.length; i++)
            surplus[i] = fullestFirst.get(i).clients - total / surplus.length - (i < total % surplus.length ? 1 : 0);
        for (int from = 0; from < surplus.length; from++) {
            int keep = fullestFirst.get(from).clients;
            for (int to = 0; to < surplus.length; to++) {
                int count = Math.min(surplus[from], -surplus[to]);
                if (count <= 0) continue;
                surplus[from] -= count;
                surplus[to] += count;
                keep -= count;
                moves.add(new Move(fullestFirst.get(from).address, keep, fullestFirst.get(to).address));
            }
        }
        return moves;
    }
}
