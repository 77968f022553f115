package dev.muster.naming.distro;

import dev.muster.cluster.Peer;
import dev.muster.cluster.PeerTransport;
import dev.muster.naming.Endpoint;
import dev.muster.naming.HeartbeatTiming;
import dev.muster.naming.Instance;
import dev.muster.naming.Listing;
import dev.muster.naming.NamingException;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import dev.muster.naming.Subscriptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * This node's ephemeral instances, and once it has {@link #join}ed a cluster everyone's. Any thread; calls take turns
 * under one lock, and none waits for a peer, the log or the disk.
 */
public final class Distro {
    private static final long MAX_BATCH_BYTES = 16 << 20;

    private final Registry registry;
    private final Subscriptions.Timer timer;
    private final long startNanos = System.nanoTime();
    /** Of every node that has been up, so that an owner can be named after it is lost. */
    private final Map<Long, String> addresses = new HashMap<>();

    private long self;
    private volatile DistroNode node;
    /** Runs a client's continuation outside the lock. Only a write that was forwarded needs it. */
    private Executor completions = Runnable::run;

    public Distro(Registry registry, Subscriptions.Timer timer) {
        this.registry = registry;
        this.timer = timer;
        node = new DistroNode(0, 0, registry, this::nowMs, System::currentTimeMillis, Effects.NONE);
        node.dialled(true);
    }

    /**
     * Call at most once, before any client is served and after the transport has been given the listed addresses.
     *
     * @return completes when this node has what its peers have, or has found them unreachable; until then its lists
     *     may lack instances, and it must show them to no client
     */
    public synchronized CompletableFuture<?> join(PeerTransport transport) {
        var link = new TransportLink(this, transport, timer);
        self = transport.self().id().value();
        node = new DistroNode(self, transport.self().runId(), registry, this::nowMs, transport::wallClockMs, link);
        completions = transport.loop();
        return link.start();
    }

    /**
     * This node is about to stop: its share of the services passes to the others, and from now on a connection that
     * closes leaves its instances listed for 30 s, or until its client has registered them elsewhere.
     */
    public synchronized void drain() {
        node.drain();
    }

    public synchronized boolean isDraining() {
        return node.isDraining();
    }

    /** True on exactly one of the nodes that are ready and see each other, and on one in each part of a partition. */
    public synchronized boolean owns(ServiceName service, String cluster) {
        return node.owns(service, cluster);
    }

    public synchronized Owner owner(ServiceName service, Listing listing) {
        if (listing.holder() instanceof Registration registration) {
            return new Owner(peerOf(registration.origin.node), registration.connection, registration.isHeld());
        }
        Partner responsible = node.responsible(service, listing.registered().cluster());
        return new Owner(responsible == null ? null : peerOf(responsible.node), 0, false);
    }

    public synchronized DistroStatus status() {
        return node.status();
    }

    /** A time of day that does not go backwards from one node to another, whatever their wall clocks say. */
    public long clusterTimeMs() {
        return node.clusterTimeMs();
    }

    /**
     * Replaces what a connection has in the service, and returns whether it had anything there.
     *
     * @throws NamingException if the instances are too many for the connection, or for a message to a peer
     */
    public boolean register(OwnConnection connection, ServiceName service, List<Instance> instances) {
        long bytes = 0;
        for (Instance instance : instances) bytes += Items.maxBytes(instance);
        if (bytes > MAX_BATCH_BYTES) {
            throw NamingException.invalid("a batch of %d instances is over the limit of %d bytes"
                    .formatted(instances.size(), MAX_BATCH_BYTES));
        }
        synchronized (this) {
            Registration registration = node.find(connection.number(), service);
            int had = registration.instances.size();
            connection.checkRoom(instances.size() - had);
            node.register(registration, instances);
            connection.wrote(registration, had);
            return had > 0;
        }
    }

    /** Ends the holding of this instance for a lost connection, on every node. No live connection loses it. */
    public synchronized void withdraw(ServiceName service, Instance instance) {
        node.withdraw(service, instance);
    }

    /** Takes the lock for one service at a time, because a connection may have very many. */
    public void disconnect(OwnConnection connection, boolean byThisNode) {
        for (Registration registration : connection.takeAll()) {
            synchronized (this) {
                node.disconnect(connection.number(), registration.service, byThisNode);
            }
        }
    }

    /** Registers a heartbeat instance, or with null deregisters it. Never fails. */
    public synchronized CompletableFuture<?> write(
            ServiceName service, Endpoint endpoint, @Nullable Instance instance) {
        var written = new CompletableFuture<Boolean>();
        if (node.write(service, endpoint, instance, () -> written.completeAsync(() -> true, completions)))
            written.complete(true);
        return written;
    }

    public synchronized Optional<HeartbeatTiming> beat(ServiceName service, Endpoint endpoint) {
        return node.beat(service, endpoint);
    }

    /** Call about five times a second. */
    public synchronized void tick() {
        node.tick();
    }

    /** Hands the transport whatever is waiting for its batch. */
    public synchronized void flush() {
        node.flush();
    }

    synchronized void up(Peer peer) {
        addresses.put(peer.id().value(), peer.address().toString());
        node.up(peer.id().value(), peer.runId());
    }

    private @Nullable String peerOf(long id) {
        return id == self ? null : addresses.getOrDefault(id, "unknown");
    }

    synchronized void input(Consumer<DistroNode> input) {
        input.accept(node);
    }

    long nowMs() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    }
}
