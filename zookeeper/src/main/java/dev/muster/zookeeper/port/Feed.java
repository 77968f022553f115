package dev.muster.zookeeper.port;

import static java.util.Objects.requireNonNull;

import dev.muster.zookeeper.tree.Step;
import dev.muster.zookeeper.tree.Tree;
import dev.muster.zookeeper.tree.TreeMachine;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Carries the log's steps to one event loop, and wakes it only when somebody there is waiting. */
final class Feed implements TreeMachine.Follower {
    /** Each step keeps a version of the tree alive. A loop that is this far behind drops its clients and starts afresh. */
    private static final int MAX_STEPS = 100_000;

    private static final int PILE_STEPS = 1024;

    private record Queued(Step step, long number) {}

    private final LongSupplier published;
    private final Queue<Queued> steps = new ConcurrentLinkedQueue<>();
    private final AtomicInteger size = new AtomicInteger();
    private final AtomicBoolean woken = new AtomicBoolean();
    private final AtomicReference<@Nullable Tree> skippedTo = new AtomicReference<>();
    private final Executor loop;
    private final Runnable pass;
    private volatile boolean watched;

    Feed(LongSupplier published, Executor loop, Runnable pass) {
        this.published = published;
        this.loop = loop;
        this.pass = () -> {
            woken.set(false);
            pass.run();
        };
    }

    @Override
    public void prepare(Step step, long number) {
        if (skippedTo.get() != null || size.get() >= MAX_STEPS) {
            skippedTo.set(step.tree());
        } else {
            steps.add(new Queued(step, number));
            size.incrementAndGet();
        }
    }

    /** The author of a step is woken by its outcome, which comes when the whole batch is here. */
    @Override
    public void release(Step step) {
        if (size.get() >= PILE_STEPS
                || step.ousted() != 0
                || (watched && !step.changes().isEmpty())) wake();
    }

    /** Any thread. */
    void wake() {
        if (!woken.get() && woken.compareAndSet(false, true)) loop.execute(pass);
    }

    /** Any thread. */
    boolean hasSteps() {
        return size.get() > 0 || skippedTo.get() != null;
    }

    /** Gives the loop the steps that are here now, until it says no to any more. Returns whether it had them all. */
    boolean drain(Predicate<Step> follower) {
        Tree skipped = skippedTo.get();
        long last = published.getAsLong();
        for (Queued next = steps.peek(); next != null && next.number <= last; next = steps.peek()) {
            steps.remove();
            size.decrementAndGet();
            if (!follower.test(next.step)) return false;
        }
        // Nothing is queued while steps are being skipped, so the queue is empty now.
        return skipped == null || follower.test(Step.jumpTo(requireNonNull(skippedTo.getAndSet(null))));
    }

    /** The loop says whether it has any watch. */
    void setWatched(boolean any) {
        if (any == watched) return;
        watched = any;
        if (any && !steps.isEmpty()) wake();
    }
}
