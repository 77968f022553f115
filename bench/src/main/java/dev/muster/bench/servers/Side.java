package dev.muster.bench.servers;

import java.io.IOException;
import java.util.List;

/** One product with one set of settings: a column of the report. */
public interface Side {
    String name();

    /** Fills the node's empty home and returns a command that becomes the server, so that the two share a pid. */
    ProcessBuilder install(Node node, List<Node> all) throws IOException;

    /** Asks once, and throws unless every node takes requests. */
    void checkServing(List<Node> all) throws IOException;
}
