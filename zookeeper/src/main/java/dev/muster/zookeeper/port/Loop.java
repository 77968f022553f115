package dev.muster.zookeeper.port;

import dev.muster.zookeeper.session.Lease;
import dev.muster.zookeeper.session.Renewal;
import dev.muster.zookeeper.tree.Change;
import dev.muster.zookeeper.tree.Step;
import dev.muster.zookeeper.tree.Tree;
import io.netty.channel.ChannelHandlerContext;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.NetSocket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One event loop's share of the connections. It follows the log step by step and answers reads from the tree as of its last step.
 * For each step it fires the watches and only then answers the write, so with no lock an event comes after the read that set its
 * watch and before any reply that shows its change.
 */
final class Loop extends VerticleBase {
    private static final int ACCEPT_BACKLOG = 4096;
    private static final int LONGEST_TICK_MS = 250;
    private static final int CHANGES_PER_LOOK = 64;
    private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    /** A pass that has lasted this long goes to its end, or large steps without end would leave the sessions unserved. */
    private static final long SLICED_PASS_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final int STOP_POLL_MS = 20;
    private static final int STOP_POLLS = 100;

    final Shared shared;
    final Watches watches;
    final Listings listings = new Listings();
    final Meter meter = new Meter();
    final RequestCounts requests = new RequestCounts();

    private final FourLetterWords words;
    private final Feed feed;
    private final Predicate<Step> follower = this::follow;
    private final Set<Connection> connections = new HashSet<>();
    private final Map<Long, Conversation> byHolder = new HashMap<>();
    /** Those of connections that have closed, until what was last heard of them is on its way to the leader. */
    private final List<Lease> parting = new ArrayList<>();

    private final Queue<Connection> dirty = new ArrayDeque<>();
    /** They wait only while it is {@link #midway}. */
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    /** Whether the watches of a step are taking several turns to fire. Nobody is answered until they have. */
    private boolean midway;

    private long passNanos;
    private Tree view;
    private long nowNanos = System.nanoTime();
    private boolean stopping;
    private volatile Traffic traffic = Traffic.NONE;

    Loop(Shared shared, FourLetterWords words) {
        this.shared = shared;
        this.words = words;
        feed = new Feed(shared.machine::published, this::submit, () -> run(() -> {}));
        watches = new Watches(shared.watches);
        view = shared.machine.tree();
    }

    @Override
    public Future<?> start() {
        shared.loops.add(this);
        shared.machine.follow(feed);
        PortOptions options = shared.options;
        Renewal renewal = new Renewal(shared.log, shared.machine, this::submit);
        int tickMs = Math.max(1, Math.min(LONGEST_TICK_MS, options.timeouts().minMs() / 16));
        vertx.setPeriodic(tickMs, timer -> run(() -> tick(renewal)));
        NetServerOptions tcp = new NetServerOptions().setAcceptBacklog(ACCEPT_BACKLOG);
        PortOptions.Secure secure = options.secure();
        List<Future<?>> opened = new ArrayList<>();
        for (String address : options.addresses()) {
            if (options.port() != 0) opened.add(listen(vertx.createNetServer(tcp), address, options.port(), "port"));
            if (secure != null) {
                opened.add(listen(
                        secure.tls().netServer(vertx, tcp, secure.clientAuth()),
                        address,
                        secure.port(),
                        "secure-port"));
            }
        }
        return Future.all(opened);
    }

    private Future<?> listen(NetServer server, String address, int port, String setting) {
        return server.connectHandler(this::accept)
                .exceptionHandler(failure -> shared.warn("A ZooKeeper client's TLS handshake failed: "
                        + failure.getClass().getSimpleName()))
                .listen(port, address)
                .recover(failure -> Future.failedFuture(new IOException(
                        "cannot listen on %s port %d (for ZooKeeper's clients): %s; free it, or change muster.zookeeper.%s or muster.zookeeper.bind"
                                .formatted(address, port, failure.getMessage(), setting))));
    }

    /** Takes the bytes before Vert.x does, which would copy them and flush each write. */
    private void accept(NetSocket socket) {
        ChannelHandlerContext channel = ((NetSocketInternal) socket).channelHandlerContext();
        socket.exceptionHandler(ignored -> socket.close());
        if (stopping
                || !(channel.channel().remoteAddress() instanceof InetSocketAddress client)
                || !shared.admit(client.getAddress())) {
            var unused = channel.close();
            return;
        }
        nowNanos = System.nanoTime();
        Connection connection = new Connection(this, channel, client, socket.sslSession());
        connections.add(connection);
        channel.pipeline().addBefore(channel.name(), null, connection);
    }

    /** Answers the requests in hand. The sessions live on, for their clients to resume elsewhere. */
    @Override
    public Future<?> stop() {
        stopping = true;
        run(() -> connections.forEach(Connection::finish));
        return closed(STOP_POLLS).onComplete(done -> shared.machine.unfollow(feed));
    }

    private Future<?> closed(int pollsLeft) {
        if (pollsLeft == 0 || connections.isEmpty()) return Future.succeededFuture();
        return vertx.timer(STOP_POLL_MS).compose(due -> closed(pollsLeft - 1));
    }

    /** Any thread. The task runs once the loop has caught up with the log. */
    void execute(Runnable task) {
        submit(() -> run(task));
    }

    private void submit(Runnable task) {
        try {
            context.runOnContext(nothing -> task.run());
        } catch (RejectedExecutionException closed) {
            // The node has stopped, and nobody is left to answer. The log's thread must not fail for it.
        }
    }

    /** As {@link #execute}, but on the loop, which sees to its sockets first. */
    void later(Runnable task) {
        afterSockets(() -> run(task));
    }

    private void afterSockets(Runnable task) {
        var unused = ((ContextInternal) context).nettyEventLoop().schedule(() -> submit(task), 0, TimeUnit.NANOSECONDS);
    }

    /** Any thread. */
    void wake() {
        feed.wake();
    }

    /** Any thread. The first outcome of a batch has the loop take all its steps, and the others need not wake it again. */
    void wakeForSteps() {
        if (feed.hasSteps()) feed.wake();
    }

    /** One pass: follows the log, does the task, and writes once to each connection that has something. */
    void run(Runnable task) {
        tasks.add(task);
        if (midway) return;
        nowNanos = System.nanoTime();
        passNanos = nowNanos;
        finishPass();
    }

    private void goOn(Step step, @Nullable Conversation author, int from) {
        nowNanos = System.nanoTime();
        midway = false;
        if (fire(step, author, from)) finishPass();
    }

    boolean isMidway() {
        return midway;
    }

    private void finishPass() {
        if (!feed.drain(follower)) return;
        for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) task.run();
        for (Connection next = dirty.poll(); next != null; next = dirty.poll()) next.serve();
        feed.setWatched(watches.count() > 0);
    }

    /** Returns whether the step is done. If not, {@link #goOn} follows. */
    private boolean follow(Step step) {
        Conversation author = byHolder.get(step.author());
        if (author != null) author.beforeOwnStep();
        view = step.tree();
        if (step.ousted() == Step.EVERYONE) {
            for (Conversation other : byHolder.values()) {
                if (other != author) other.close();
            }
        } else if (step.ousted() != 0) {
            Conversation ousted = byHolder.get(step.ousted());
            if (ousted != null) ousted.close();
        }
        return fire(step, author, 0);
    }

    private boolean fire(Step step, @Nullable Conversation author, int from) {
        List<Change> changes = step.changes();
        for (int next = from; next < changes.size() && watches.count() > 0; next++) {
            if (next > from && next % CHANGES_PER_LOOK == 0 && isSliceOver()) {
                midway = true;
                int stoppedAt = next;
                afterSockets(() -> goOn(step, author, stoppedAt));
                return false;
            }
            watches.fire(changes.get(next), view.zxid());
        }
        if (author != null) author.afterOwnStep(step);
        return true;
    }

    private boolean isSliceOver() {
        long now = System.nanoTime();
        return now - nowNanos > SLICE_NANOS && now - passNanos < SLICED_PASS_NANOS;
    }

    private void tick(Renewal renewal) {
        List<Lease> leases = new ArrayList<>(parting);
        parting.clear();
        for (Conversation conversation : byHolder.values()) {
            if (conversation.isEstablished()) leases.add(conversation.lease());
        }
        renewal.renew(leases, nowNanos);
        for (Connection connection : connections) connection.tick();
        listings.forget();
        traffic = count();
    }

    Traffic count() {
        int inProgress = 0;
        for (Conversation conversation : byHolder.values()) inProgress += conversation.inProgress();
        return meter.toTraffic(connections.size(), inProgress, watches.count());
    }

    /** Any thread; as of the last tick. */
    Traffic traffic() {
        return traffic;
    }

    Tree view() {
        return view;
    }

    /** When this pass began. */
    long nowNanos() {
        return nowNanos;
    }

    FourLetterWords words() {
        return words;
    }

    Collection<Connection> connections() {
        return connections;
    }

    void serveSoon(Connection connection) {
        dirty.add(connection);
    }

    void join(long holder, Conversation conversation) {
        byHolder.put(holder, conversation);
    }

    void leave(long holder, @Nullable Lease lease) {
        byHolder.remove(holder);
        if (lease != null) parting.add(lease);
    }
}
