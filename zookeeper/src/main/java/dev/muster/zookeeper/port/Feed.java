package dev.muster.zookeeper.port;

import static java.util.Objects.requireNonNull;

import dev.muster.zookeeper.tree.Step;
import dev.muster.zookeeper.tree.Tree;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries the log's steps to one event loop, and wakes it only when somebody there is waiting. */
final class Feed implements Consumer<Step> {
    /** Each step keeps a version of the tree alive. A loop that is this far behind drops its clients and starts afresh. */
    private static final int MAX_STEPS = 100_000;

    private final Queue<Step> steps = new ConcurrentLinkedQueue<>();
    private final AtomicInteger size = new AtomicInteger();
    private final AtomicBoolean woken = new AtomicBoolean();
    private final AtomicReference<@Nullable Tree> skippedTo = new AtomicReference<>();
    private final Executor loop;
    private final Runnable pass;
    private volatile boolean watched;

    Feed(Executor loop, Runnable pass) {
        this.loop = loop;
        this.pass = () -> {
            woken.set(false);
            pass.run();
        };
    }

    /** The log's thread. The author of a step is woken by its outcome, which comes when the whole batch is here. */
    @Override
    public void accept(Step step) {
        if (skippedTo.get() != null || size.get() >= MAX_STEPS) {
            skippedTo.set(step.tree());
            wake();
            return;
        }
        steps.add(step);
        boolean piled = size.incrementAndGet() % 1024 == 0;
        if (piled || step.ousted() != 0 || (watched && !step.changes().isEmpty())) wake();
    }

    /** Any thread. */
    void wake() {
        if (!woken.get() && woken.compareAndSet(false, true)) loop.execute(pass);
    }

    /** Gives the loop the steps that are here now. */
    void drain(Consumer<Step> follower) {
        Tree skipped = skippedTo.get();
        for (int left = size.get(); left > 0; left--) {
            size.decrementAndGet();
            follower.accept(steps.remove());
        }
        // Nothing is queued while steps are being skipped, so the queue is empty now.
        if (skipped != null) follower.accept(Step.jumpTo(requireNonNull(skippedTo.getAndSet(null))));
    }

    /** The loop says whether it has any watch. */
    void setWatched(boolean any) {
        if (any == watched) return;
        watched = any;
        if (any && !steps.isEmpty()) wake();
    }
}
