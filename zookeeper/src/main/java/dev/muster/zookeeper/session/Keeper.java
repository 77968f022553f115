package dev.muster.zookeeper.session;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.muster.consensus.CoordinationLog;
import dev.muster.consensus.Outcome;
import dev.muster.zookeeper.format.Stored.Command;
import dev.muster.zookeeper.format.Stored.Touched;
import dev.muster.zookeeper.format.Stored.Touches;
import dev.muster.zookeeper.tree.Session;
import dev.muster.zookeeper.tree.Step;
import dev.muster.zookeeper.tree.Tree;
import dev.muster.zookeeper.tree.TreeMachine;
import io.vertx.core.Vertx;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The leader's duties: it expires silent sessions, sweeps containers and TTL nodes, and keeps the config node true. Each decision
 * is proposed in its epoch, and a new leader starts every timer afresh. Every node runs one, whatever ports it opens.
 */
public final class Keeper {
    private static final Logger logger = LoggerFactory.getLogger(Keeper.class);
    private static final long ROUND_MS = 200;
    /** A longer gap between rounds was this process standing still, during which no client could be heard. */
    private static final long LONGEST_ROUND_MS = 1000;
    /** Covers the time that a touch takes to get here. */
    private static final long LONGEST_GRACE_MS = 1000;

    private static final int MAX_PROPOSALS = 1000;

    /** A client logs in only after it has resumed, so resuming alone must not keep a session for ever. */
    private static final int MAX_UNHEARD_RESUMES = 3;

    private record Timer(long holder, long deadlineMs, int unheardResumes) {}

    private final CoordinationLog log;
    private final TreeMachine machine;
    private final Roster roster;
    private final long sweepIntervalMs;
    private final Set<Long> touched = ConcurrentHashMap.newKeySet();
    /** Rounds under way, and their proposals. */
    private final AtomicInteger busy = new AtomicInteger();

    private final AtomicLong expired = new AtomicLong();

    // Belong to the round that is under way.
    private final Map<Long, Timer> timers = new HashMap<>();
    private long epoch;
    private long lastRoundNanos = System.nanoTime();
    private long clockMs;
    private long nextSweepMs;
    private String sweptUpTo = "";

    public Keeper(CoordinationLog log, TreeMachine machine, Roster roster, long sweepIntervalMs) {
        this.log = log;
        this.machine = machine;
        this.roster = roster;
        this.sweepIntervalMs = sweepIntervalMs;
    }

    /** Goes on until {@code vertx} closes. */
    public void start(Vertx vertx) {
        log.serveAsLeader(machine, this::touch);
        vertx.setPeriodic(ROUND_MS, timer -> {
            Tree tree = machine.tree();
            if (tree.sessions().isEmpty() && tree.sweepable().isEmpty()) return;
            if (!log.leadership().leading() || !busy.compareAndSet(0, 1)) return;
            vertx.executeBlocking(() -> round(System.nanoTime(), System.currentTimeMillis()), false)
                    .onFailure(e -> logger.error("Cannot look after ZooKeeper sessions", e))
                    .onComplete(done -> busy.decrementAndGet());
        });
    }

    /** Any thread; the sessions that this node has expired while it led. */
    public long expired() {
        return expired.get();
    }

    CompletableFuture<ByteString> touch(long leadingIn, ByteString question) {
        try {
            touched.addAll(Touches.parseFrom(question).getSessionsList());
            return CompletableFuture.completedFuture(
                    Touched.newBuilder().setEpoch(leadingIn).build().toByteString());
        } catch (InvalidProtocolBufferException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Returns whether this node leads. */
    boolean round(long nowNanos, long wallMs) {
        CoordinationLog.Leadership now = log.leadership();
        if (!now.leading()) return false;
        clockMs += Math.min(LONGEST_ROUND_MS, TimeUnit.NANOSECONDS.toMillis(nowNanos - lastRoundNanos));
        lastRoundNanos = nowNanos;
        if (now.epoch() != epoch) {
            epoch = now.epoch();
            timers.clear();
            nextSweepMs = clockMs + sweepIntervalMs;
        }
        Tree tree = machine.tree();
        expire(tree);
        if (clockMs >= nextSweepMs) sweep(tree, wallMs);
        Command members = tree.sessions().isEmpty() ? null : roster.correction(tree);
        if (members != null) propose(members);
        return true;
    }

    private void expire(Tree tree) {
        for (Iterator<Long> heard = touched.iterator(); heard.hasNext(); ) {
            timers.remove(heard.next());
            heard.remove();
        }
        int proposed = 0;
        for (Map.Entry<Long, Session> entry : tree.sessions().entrySet()) {
            Session session = entry.getValue();
            Timer timer = timers.get(entry.getKey());
            if (timer == null || isRestarted(timer, session)) {
                long graceMs = Math.min(LONGEST_GRACE_MS, session.timeoutMs() / 10);
                timers.put(
                        entry.getKey(),
                        new Timer(
                                session.holder(),
                                clockMs + session.timeoutMs() + graceMs,
                                timer == null ? 0 : Math.min(timer.unheardResumes + 1, MAX_UNHEARD_RESUMES)));
            } else if (clockMs >= timer.deadlineMs && proposed++ < MAX_PROPOSALS) {
                propose(Command.newBuilder()
                        .setSession(entry.getKey())
                        .setHolder(session.holder())
                        .setExpire(true)
                        .build());
            }
        }
        if (timers.size() > tree.sessions().size())
            timers.keySet().removeIf(id -> !tree.sessions().containsKey(id));
    }

    /** Only a client that was let in can have made ephemeral nodes, and its node counts on each resume to keep its locks. */
    private static boolean isRestarted(Timer timer, Session session) {
        return timer.holder != session.holder()
                && (timer.unheardResumes < MAX_UNHEARD_RESUMES
                        || !session.ephemerals().isEmpty());
    }

    /** A sweep that finds much goes on in the next round. */
    private void sweep(Tree tree, long wallMs) {
        int proposed = 0;
        for (String path : tree.sweepable().tailSet(sweptUpTo, false)) {
            if (!requireNonNull(tree.root().find(path)).isDue(wallMs)) continue;
            propose(Command.newBuilder().setSweep(path).build());
            sweptUpTo = path;
            if (++proposed == MAX_PROPOSALS) return;
        }
        sweptUpTo = "";
        nextSweepMs = clockMs + sweepIntervalMs;
    }

    /** Whatever the outcome, a later round looks again. */
    private void propose(Command command) {
        busy.incrementAndGet();
        var unused = log.proposeInEpoch(machine, command.toByteString(), epoch).thenAccept(outcome -> {
            if (outcome instanceof Outcome.Applied<Step> applied
                    && applied.result().ousted() != 0) expired.incrementAndGet();
            busy.decrementAndGet();
        });
    }
}
