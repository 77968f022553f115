package dev.muster.nacos.wire;

import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * What an administrator can ask of the node and its log. Any thread; never blocks. Bad input throws a {@link Refusal}.
 * A member is named by its host with any of its ports, and a future gives a sentence for the operator.
 */
public interface Operations {
    /** How the node is set up, under the names that Nacos uses. */
    Map<String, String> state();

    CompletableFuture<String> transferLeadership(String member);

    CompletableFuture<String> remove(String member);

    /** On this node, until it stops. The name is one of Nacos's logs, or one of Muster's packages. */
    void setLogLevel(String name, String level);
}
