package dev.muster.bench.servers;

import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** One product with one set of settings: a column of the report. */
public interface Side {
    String name();

    /** Throws if the product is not there, so that a long run stops before it has begun. */
    default void checkPresent() throws IOException {}

    /** Fills the node's empty home and returns a command that becomes the server, so that the two share a pid. */
    ProcessBuilder install(Node node, List<Node> all) throws IOException;

    /** Asks once, and throws unless every node takes requests. */
    void checkServing(List<Node> all) throws IOException;

    /** A cluster that has served for this long holds no election on account of what came before. */
    default Duration calm() {
        return Duration.ofSeconds(2);
    }

    /** Whether a node of a cluster is known to exit now and then while it starts. */
    default boolean endsWhileStarting() {
        return false;
    }

    /** Sends the signal to whatever {@link #install} started beside the nodes. */
    default void signalOthers(String name) throws IOException {}

    /** Ends whatever {@link #install} started beside the nodes. */
    default void release() throws IOException {}
}
