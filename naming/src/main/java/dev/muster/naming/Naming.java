package dev.muster.naming;

import dev.muster.cluster.RunningClock;
import dev.muster.naming.distro.Distro;
import dev.muster.naming.distro.OwnConnection;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts of naming that need no log, and the thread that keeps their time. */
public final class Naming implements AutoCloseable {
    private static final long LONGEST_STEP_MS = 1000;
    private static final Logger logger = LoggerFactory.getLogger(Naming.class);
    private static final long TICK_MS = 200;

    /** A client retries within 5 s of a server's return and registers again within 3 s more. */
    private static final long CLIENTS_RETURN_MS = 15_000;

    /** Peers may still send changes after {@link #close}; the timers that those ask for are dropped. */
    private final ScheduledExecutorService timer = new ScheduledThreadPoolExecutor(
            1, task -> new Thread(task, "muster-naming"), new ThreadPoolExecutor.DiscardPolicy());

    private final RunningClock clock =
            new RunningClock(() -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()), LONGEST_STEP_MS);
    private final Subscriptions subscriptions = new Subscriptions(this::after);
    private final Registry registry;
    private final Distro distro;
    private final HeartbeatInstances heartbeats;
    private final AtomicLong lastConnection = new AtomicLong();
    private final Map<Long, Client> clients = new ConcurrentHashMap<>();
    private final boolean restarted;
    private final int maxInstancesPerClient;

    /** A node that has {@code restarted} has run before, so clients may be on their way back. */
    public Naming(boolean restarted, int maxInstancesPerClient, LongSupplier ephemeralQuotaBytes) {
        registry = new Registry(clock, subscriptions, ephemeralQuotaBytes);
        distro = new Distro(registry, this::after);
        heartbeats = new HeartbeatInstances(registry, distro);
        this.maxInstancesPerClient = maxInstancesPerClient;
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
        return new ConnectionInstances(
                registry, distro, clients, new OwnConnection(lastConnection.incrementAndGet(), maxInstancesPerClient));
    }

    /** A live view of the clients that are connected to this node, by the number of their connection. */
    public Map<Long, Client> clients() {
        return Collections.unmodifiableMap(clients);
    }

    public Distro distro() {
        return distro;
    }

    /** See {@link RunningClock}. */
    public long runningMs() {
        return clock.getAsLong();
    }

    /**
     * The time of day for stamping lists. It goes backwards neither on this node nor from one node to another: clients
     * ignore a list older than the one they hold.
     */
    public long listTimeMs() {
        return distro.clusterTimeMs();
    }

    /**
     * For how much longer the service may be empty only because its providers have yet to return after a restart.
     * Pushing its empty list before then would take a working list away from a consumer that returned first.
     */
    public long unsettledMs(ServiceName service) {
        return restarted && !registry.hasHadInstances(service) ? Math.max(0, CLIENTS_RETURN_MS - runningMs()) : 0;
    }

    @Override
    public void close() {
        distro.flush();
        timer.shutdownNow();
    }

    private void tick() {
        after(TICK_MS, this::tick);
        clock.tick();
        distro.tick();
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
