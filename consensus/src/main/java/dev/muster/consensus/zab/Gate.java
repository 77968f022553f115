package dev.muster.consensus.zab;

import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets one thread at a time at a node, and none once it has stopped or failed. Any thread. */
final class Gate {
    private final ZabNode node;
    private final Consumer<Throwable> failed;
    private final Runnable progressed;
    private volatile boolean closed;

    // Guarded by this.
    private long commitIndex;
    private @Nullable String leader;

    /** {@code progressed} runs, and must not block, when the node has committed more or has another leader. */
    Gate(ZabNode node, Consumer<Throwable> failed, Runnable progressed) {
        this.node = node;
        this.failed = failed;
        this.progressed = progressed;
    }

    void tell(Consumer<ZabNode> input) {
        request(open -> {
            input.accept(open);
            return null;
        });
    }

    /** Returns why the node refused, or null. */
    @Nullable
    String request(Function<ZabNode, @Nullable String> input) {
        String refusal;
        boolean isNews;
        try {
            synchronized (this) {
                if (closed) return "the leader's log is restarting";
                refusal = step(input);
                isNews = node.commitIndex() != commitIndex || !Objects.equals(node.leader(), leader);
                commitIndex = node.commitIndex();
                leader = node.leader();
            }
        } catch (RuntimeException | Error e) {
            failed.accept(e);
            // Not a refusal, which would promise that nothing was logged.
            return null;
        }
        if (isNews) progressed.run();
        return refusal;
    }

    private @Nullable String step(Function<ZabNode, @Nullable String> input) {
        try {
            return input.apply(node);
        } catch (RuntimeException | Error e) {
            closed = true;
            throw e;
        }
    }

    synchronized <T extends @Nullable Object> T look(Function<ZabNode, T> question) {
        return question.apply(node);
    }

    void fail(Throwable cause) {
        close();
        failed.accept(cause);
    }

    synchronized void close() {
        if (!closed) node.stop();
        closed = true;
    }

    boolean isClosed() {
        return closed;
    }
}
