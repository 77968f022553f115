package dev.muster.cluster;

import com.google.protobuf.ByteString;
import dev.muster.cluster.AddressStatus.State;
import dev.muster.cluster.tls.Tls;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.VertxInternal;
import io.vertx.core.net.NetServer;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Authenticated messages between the nodes of a cluster, addressed by node id, and news of which nodes are up. Without
 * TLS, traffic is neither encrypted nor signed once a connection is open.
 *
 * <p>Any thread may call, and only {@link #start} and {@link #close} block. Handlers, listeners and replies run on one
 * event loop and must not block. A node sends on the connections that it dialled, so a peer's message may arrive
 * before that peer is up here. Channels are numbered 0 to 255; a message for a channel with no handler is dropped.
 */
public final class PeerTransport implements AutoCloseable {
    /** Room for 16 MiB and the headers around it. Sending more throws {@link IllegalArgumentException}. */
    public static final int MAX_MESSAGE_BYTES = 17 << 20;

    private final Vertx vertx;
    private final ContextInternal context;
    private final TransportSettings settings;
    private final Function<String, List<InetAddress>> resolver;
    private final Roster roster;
    private final Acceptor acceptor;
    private final Handlers handlers = new Handlers();
    private final Set<NodeAddress> given = ConcurrentHashMap.newKeySet();
    private final List<Supplier<Future<?>>> closers = new ArrayList<>();
    /** Null unless running. */
    private volatile @Nullable Links links;

    private Peer announced;

    public PeerTransport(Vertx vertx, Identity identity, TransportSettings settings) {
        this(vertx, identity, settings, Hosts::resolve);
    }

    PeerTransport(
            Vertx vertx, Identity identity, TransportSettings settings, Function<String, List<InetAddress>> resolver) {
        this.vertx = vertx;
        this.resolver = resolver;
        this.context = ((VertxInternal) vertx).createEventLoopContext();
        this.settings = settings;
        roster = new Roster(identity, settings);
        acceptor = new Acceptor(roster, settings, handlers, peer -> ifRunning(running -> running.dialledBy(peer)));
        roster.addListener(acceptor);
        announced = roster.self();
    }

    /** Opens the peer port and begins to dial. Call once, and not on an event loop. */
    public void start() throws IOException {
        InetAddress source = resolver.apply(settings.self().host()).stream()
                .filter(Hosts::isLocal)
                .findFirst()
                .orElse(null);
        for (String host : settings.bindHosts()) {
            try {
                await(() -> listen(host));
            } catch (CompletionException e) {
                close();
                throw new IOException(
                        "cannot open the peer port %d on %s: %s"
                                .formatted(settings.self().peerPort(), host, e.getCause()),
                        e);
            }
        }
        await(() -> {
            var dialler = new Dialler(vertx, source, resolver, settings.tls());
            closers.add(dialler::close);
            var running = new Links(roster, settings, dialler, given);
            links = running;
            given.forEach(running::open);
            tick();
            return Future.succeededFuture();
        });
    }

    public Peer self() {
        return roster.self();
    }

    public long wallClockMs() {
        return settings.wallClockMs().getAsLong();
    }

    /** Keeps the address connected from now on. This node's own is ignored. */
    public void dial(NodeAddress address) {
        if (!address.equals(settings.self()) && given.add(address)) {
            onLoop(() -> ifRunning(running -> running.open(address)));
        }
    }

    /** Stops dialling the address, until a node that advertises it dials in. */
    public void forget(NodeAddress address) {
        given.remove(address);
        onLoop(() -> ifRunning(running -> running.drop(address)));
    }

    public void onMessage(int channel, BiConsumer<Peer, ByteString> handler) {
        Handlers.register(handlers.messages, channel, handler);
    }

    /** If the handler throws or its stage fails, the exception's message is sent to the caller. */
    public void onRequest(int channel, BiFunction<Peer, ByteString, CompletionStage<ByteString>> handler) {
        Handlers.register(handlers.requests, channel, handler);
    }

    /** The listener is first told of each peer that is up already. */
    public void addListener(PeerListener listener) {
        onLoop(() -> roster.addListener(listener));
    }

    public SendResult send(NodeId to, Lane lane, int channel, ByteString payload) {
        var frame = new Frame(Frame.MESSAGE, channel, 0, payload);
        Roster.Route route = roster.route(to);
        return route == null ? SendResult.UNREACHABLE : route.lane(lane).send(frame);
    }

    /** Fails with a {@link PeerException}. The timeout is checked every 100 ms. */
    public CompletableFuture<ByteString> request(
            NodeId to, Lane lane, int channel, ByteString payload, Duration timeout) {
        Roster.Route route = roster.route(to);
        return route == null
                ? CompletableFuture.failedFuture(
                        new PeerException(PeerException.Kind.UNREACHABLE, "node " + to + " is not connected"))
                : route.lane(lane).request(channel, payload, timeout);
    }

    /** The other nodes that are up. */
    public Collection<Peer> peers() {
        return roster.peers();
    }

    /** Empty unless the node is up. */
    public Optional<Peer> peer(NodeId id) {
        return Optional.ofNullable(roster.route(id)).map(Roster.Route::peer);
    }

    /** Every address that is dialled, given or learned, in the order of its text. */
    public List<AddressStatus> addresses() {
        Map<String, AddressStatus> statuses = new TreeMap<>();
        given.forEach(address -> statuses.put(address.toString(), Link.connecting(address)));
        ifRunning(running -> running.statuses()
                .forEach(status -> statuses.put(status.address().toString(), status)));
        return List.copyOf(statuses.values());
    }

    /** Tells present and future peers that this node is about to stop. Messages go on flowing. */
    public void announceDraining() {
        roster.startDraining();
        onLoop(this::announceChanges);
    }

    /** Runs tasks on the thread of the handlers, always after the caller's present work. */
    public Executor loop() {
        return this::onLoop;
    }

    /** Not on an event loop. Listeners are told that every peer is down. */
    @Override
    public void close() {
        await(acceptor::stopListening);
        await(() -> {
            Links running = links;
            links = null;
            if (running != null) {
                running.close();
            }
            acceptor.close(new DialException(State.DISCONNECTED, "this node is stopping"));
            List<Future<?>> closing =
                    closers.stream().<Future<?>>map(Supplier::get).toList();
            closers.clear();
            return Future.join(closing);
        });
    }

    private Future<NetServer> listen(String host) {
        Tls tls = settings.tls();
        NetServer server = (tls == null ? vertx.createNetServer() : tls.peerServer(vertx))
                .connectHandler(acceptor::accept)
                // Whoever dials and fails reports that.
                .exceptionHandler(failedHandshake -> {});
        closers.add(server::close);
        return server.listen(settings.self().peerPort(), host);
    }

    private void tick() {
        ifRunning(running -> {
            vertx.setTimer(Connection.TICK_MS, unused -> tick());
            announceChanges();
            running.tick();
        });
    }

    private void announceChanges() {
        Peer self = roster.self();
        if (!self.equals(announced)) {
            announced = self;
            acceptor.announce();
            ifRunning(Links::announce);
        }
    }

    private void ifRunning(Consumer<Links> action) {
        Links running = links;
        if (running != null) {
            action.accept(running);
        }
    }

    private void onLoop(Runnable task) {
        context.runOnContext(unused -> task.run());
    }

    private void await(Supplier<Future<?>> step) {
        CompletableFuture.supplyAsync(step, loop())
                .thenCompose(Future::toCompletionStage)
                .join();
    }
}
