package dev.muster.consensus.core;

import dev.muster.consensus.store.Storage;
import dev.muster.consensus.store.StorageException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps an engine running: builds a new one after an I/O error, and none after the replica has halted. Any thread. */
public final class Supervisor {
    private static final Logger logger = LoggerFactory.getLogger(Supervisor.class);
    private static final long FIRST_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long LAST_RETRY_NANOS = TimeUnit.SECONDS.toNanos(8);

    /** Who leads, as far as this node knows; null if nobody. */
    public record Leadership(@Nullable String leader, long epoch) {}

    private final Storage storage;
    private final Replica replica;
    private final Engine.Factory factory;
    private final Executor background;
    private final Runnable changed;
    private final Runnable applied;
    private final AtomicBoolean restarting = new AtomicBoolean();
    private volatile @Nullable Attempt attempt;
    private volatile @Nullable String failure;
    private volatile long retryNanos;
    private volatile long retryDelayNanos = FIRST_RETRY_NANOS / 2;
    private boolean stopped;

    /**
     * {@code changed} runs when the leader changes or the engine fails, and {@code applied} when the engine has applied more;
     * both on a thread that must not be blocked.
     */
    public Supervisor(
            Storage storage,
            Replica replica,
            Engine.Factory factory,
            Executor background,
            Runnable changed,
            Runnable applied) {
        this.applied = applied;
        this.storage = storage;
        this.replica = replica;
        this.factory = factory;
        this.background = background;
        this.changed = changed;
    }

    /** Null while none is working. */
    public @Nullable Engine engine() {
        Attempt current = attempt;
        return current == null || current.failed.get() ? null : current.engine;
    }

    public Leadership leadership() {
        Attempt current = attempt;
        return current == null || current.failed.get()
                ? new Leadership(null, storage.state().get().getTerm())
                : current.leadership;
    }

    /** Why the last engine failed, until another has found a leader. */
    public @Nullable String failure() {
        return failure;
    }

    /** Blocks. A failure is not thrown: it shows in {@link #failure} and is retried. */
    public synchronized void start() {
        stopEngine();
        if (stopped) return;
        Attempt next = new Attempt();
        attempt = next;
        try {
            storage.prepareToWrite();
            replica.recover();
            next.engine = factory.start(next);
        } catch (IOException | RuntimeException e) {
            next.failed(e);
        }
        changed.run();
    }

    /** Never blocks. */
    public void tick() {
        Attempt current = attempt;
        if (current == null || !current.failed.get() || System.nanoTime() - retryNanos < 0) return;
        if (replica.haltReason() != null || !restarting.compareAndSet(false, true)) return;
        background.execute(() -> {
            try {
                start();
            } finally {
                restarting.set(false);
            }
        });
    }

    /** Never blocks. If the node led, hastens the election. */
    public void nodeDied(String id, List<String> votersUp) {
        Engine engine = engine();
        Leadership before = leadership();
        if (engine == null) return;
        background.execute(() -> engine.nodeDied(id, votersUp, () -> {
            Leadership now = leadership();
            return !id.equals(before.leader()) || (now.leader() != null && now.epoch() > before.epoch());
        }));
    }

    public synchronized void stop() {
        stopped = true;
        stopEngine();
    }

    private synchronized void stopIfCurrent(Attempt failed) {
        if (attempt == failed) stopEngine();
    }

    private void stopEngine() {
        Attempt current = attempt;
        if (current == null) return;
        current.failed.set(true);
        Engine engine = current.engine;
        current.engine = null;
        if (engine != null) engine.stop();
    }

    private final class Attempt implements Engine.Events {
        final long startedNanos = System.nanoTime();
        final AtomicBoolean failed = new AtomicBoolean();
        volatile @Nullable Engine engine;
        volatile Leadership leadership =
                new Leadership(null, storage.state().get().getTerm());

        @Override
        public void leaderChanged(@Nullable String leader, long epoch) {
            if (failed.get()) return;
            leadership = new Leadership(leader, epoch);
            if (leader != null && failure != null) {
                failure = null;
                logger.info("The log has recovered; durable writes go on");
            }
            changed.run();
        }

        @Override
        public void applied() {
            applied.run();
        }

        @Override
        public void failed(Throwable cause) {
            long now = System.nanoTime();
            // An engine that starts well and soon fails again, as a follower's does on a full disk, is retried ever
            // more slowly.
            boolean relapse = failure == null && now - startedNanos < LAST_RETRY_NANOS;
            long delayNanos = relapse ? Math.min(LAST_RETRY_NANOS, 2 * retryDelayNanos) : FIRST_RETRY_NANOS;
            synchronized (this) {
                if (failed.get()) return;
                retryDelayNanos = delayNanos;
                retryNanos = now + delayNanos;
                failed.set(true);
            }

            String halt = replica.haltReason();
            boolean isDisk = halt == null && cause instanceof IOException;
            String reason = halt != null
                    ? "the log has halted until this node is restarted: " + halt
                    : isDisk
                            ? "the log in " + storage.folder() + " cannot be written ("
                                    + StorageException.describe(cause) + "); writes go on once it can"
                            : "the consensus engine failed and is being restarted (" + cause
                                    + "). Unless memory ran out, this is a fault in Muster: report it";
            if (!isDisk) logger.error("Durable writes are refused: {}", reason, cause);
            else if (failure == null) logger.error("Durable writes are refused: {}", reason);
            failure = reason;
            // At once, or a failed leader would keep the others from electing one that works.
            background.execute(() -> stopIfCurrent(this));
            changed.run();
        }
    }
}
