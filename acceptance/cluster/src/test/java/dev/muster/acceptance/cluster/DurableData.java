package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.cluster.Checks.awaitConfig;
import static dev.muster.acceptance.cluster.Checks.awaitPorts;

import dev.muster.acceptance.harness.Node;
import java.util.List;

/** A config and a persistent instance of one name, for drills that must not lose them. */
record DurableData(String name) {
    static DurableData writtenThrough(Node node, String name) {
        node.api().publish(name, "content of " + name);
        node.api().createUnprobed(name);
        node.api().register(name, 8001, "ephemeral", false);
        return new DurableData(name);
    }

    void awaitOn(List<Node> nodes) {
        awaitConfig(nodes, name, "content of " + name);
        awaitPorts(nodes, name, 8001);
    }
}
