package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.harness.NacosApi.GROUP;

import dev.muster.acceptance.harness.Node;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Repeats a step on a thread of its own until it is closed. What the step throws ends it, and fails the test then. */
final class Repeater implements AutoCloseable {
    interface Step {
        void take(int round) throws Exception;
    }

    private final FutureTask<Void> task;
    private volatile boolean closed;

    Repeater(Duration pause, Step step) {
        task = new FutureTask<>(() -> {
            for (int round = 0; !closed; round++) {
                step.take(round);
                Thread.sleep(pause.toMillis());
            }
            return null;
        });
        new Thread(task, "repeater").start();
    }

    /** Sends an HTTP instance's heartbeats through every one of these nodes that answers. They never register it. */
    static Repeater heartbeats(List<Node> through, List<String> services, int port) {
        return new Repeater(Duration.ofSeconds(1), round -> {
            for (Node node : through) {
                try {
                    for (String service : services) {
                        node.http()
                                .put(
                                        "/v1/ns/instance/beat",
                                        "serviceName",
                                        GROUP + "@@" + service,
                                        "ip",
                                        "127.0.0.1",
                                        "port",
                                        port);
                    }
                } catch (UncheckedIOException down) {
                    // A client would try the next node too.
                }
            }
        });
    }

    @Override
    public void close() throws InterruptedException, ExecutionException {
        closed = true;
        task.get();
    }
}
