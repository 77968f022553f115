package dev.muster.naming;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts of naming that need no log, and the thread that keeps their time. */
public final class Naming implements AutoCloseable {
    private static final Logger logger = LoggerFactory.getLogger(Naming.class);
    private static final long TICK_MS = 200;

    /** A client retries within 5 s of a server's return and registers again within 3 s more. */
    private static final long CLIENTS_RETURN_MS = 15_000;

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "muster-naming"));
    private final RunningClock clock = new RunningClock(() -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
    private final Subscriptions subscriptions = new Subscriptions(this::after);
    private final Registry registry = new Registry(clock, subscriptions);
    private final HeartbeatInstances heartbeats = new HeartbeatInstances(registry, clock);
    private final AtomicLong lastWallMs = new AtomicLong();
    private final boolean restarted;

    /** A node that has {@code restarted} has run before, so clients may be on their way back. */
    public Naming(boolean restarted) {
        this.restarted = restarted;
        after(TICK_MS, this::tick);
    }

    public Registry registry() {
        return registry;
    }

    public Subscriptions subscriptions() {
        return subscriptions;
    }

    public HeartbeatInstances heartbeats() {
        return heartbeats;
    }

    public ConnectionInstances connect() {
        return new ConnectionInstances(registry);
    }

    /** See {@link RunningClock}. */
    public long runningMs() {
        return clock.getAsLong();
    }

    /** Wall-clock time for stamping lists. It never goes backwards: clients ignore a list older than the one they hold. */
    public long listTimeMs() {
        long now = System.currentTimeMillis();
        long last = lastWallMs.get();
        return now <= last ? last : lastWallMs.accumulateAndGet(now, Math::max);
    }

    /**
     * For how much longer the service may be unknown only because its providers have yet to return after a restart.
     * Pushing its empty list before then would take a working list away from a consumer that returned first.
     */
    public long unsettledMs(ServiceName service) {
        return restarted && !registry.exists(service) ? Math.max(0, CLIENTS_RETURN_MS - runningMs()) : 0;
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private void tick() {
        after(TICK_MS, this::tick);
        clock.tick();
        heartbeats.expire();
        registry.sweep();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failure.
    private void after(long delayMs, Runnable task) {
        Runnable reporting = () -> {
            try {
                task.run();
            } catch (RuntimeException e) {
                if (!timer.isShutdown()) logger.error("A naming timer failed", e);
            }
        };
        timer.schedule(reporting, delayMs, TimeUnit.MILLISECONDS);
    }
}
