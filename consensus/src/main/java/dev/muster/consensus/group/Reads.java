package dev.muster.consensus.group;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import dev.muster.consensus.Outcome;
import dev.muster.consensus.core.Engine;
import dev.muster.consensus.core.Quorum;
import dev.muster.consensus.core.Replica;
import dev.muster.consensus.core.Supervisor;
import dev.muster.consensus.proto.Members;
import dev.muster.consensus.proto.Standing;
import dev.muster.consensus.store.Storage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes reads linearizable on any node, with no clock and nothing logged: see {@link ReadRound}. One round is under way at a
 * time, and the reads that arrive meanwhile share the next. Any thread; never blocks.
 */
public final class Reads {
    private static final Duration ANSWER_TIME = Duration.ofSeconds(2);
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** Reads that share a round. */
    private static final class Group {
        final CompletableFuture<Outcome<Long>> outcome = new CompletableFuture<>();
        final long deadlineNanos;
        long askedNanos;
        long index;

        Group(long deadlineNanos) {
            this.deadlineNanos = deadlineNanos;
        }
    }

    private final Network network;
    private final View view;
    private final Supervisor supervisor;
    private final Replica replica;
    private final Membership membership;
    private final Storage storage;
    private final Duration timeout;

    // Guarded by this. Futures are completed, and messages sent, outside the lock.
    private @Nullable Group gathering;
    private @Nullable Group asking;
    private final Queue<Group> confirmed = new ConcurrentLinkedQueue<>();

    public Reads(
            Network network,
            View view,
            Supervisor supervisor,
            Replica replica,
            Membership membership,
            Storage storage,
            Duration timeout) {
        this.network = network;
        this.view = view;
        this.supervisor = supervisor;
        this.replica = replica;
        this.membership = membership;
        this.storage = storage;
        this.timeout = timeout;
        network.onRequest(
                Channel.STANDING, (from, nothing) -> completedFuture(standing().toByteString()));
    }

    public CompletableFuture<Outcome<Long>> catchUp() {
        String refusal = network.isStandalone() ? replica.haltReason() : view.refusalOfPending();
        if (refusal != null) return completedFuture(new Outcome.Refused<>(refusal));
        if (network.isStandalone()) return completedFuture(new Outcome.Applied<>(replica.appliedCommands()));
        Group joined;
        synchronized (this) {
            if (gathering != null) return gathering.outcome;
            joined = new Group(System.nanoTime() + timeout.toNanos());
            gathering = joined;
        }
        askNext();
        return joined.outcome;
    }

    private void askNext() {
        Group next;
        synchronized (this) {
            next = gathering;
            if (asking != null || next == null) return;
            asking = next;
            gathering = null;
            next.askedNanos = System.nanoTime();
        }
        ask(next, false);
    }

    /** Of three nodes, a follower and the leader are a majority, so at first such a follower asks nobody else. */
    private void ask(Group group, boolean everyone) {
        ReadRound round = new ReadRound();
        String leader = view.leader();
        if (leader == null || answered(group, round, network.self(), standing())) return;
        Members members = view.members();
        boolean pairSuffices = !everyone
                && !view.leads()
                && members.getVotersCount() <= 3
                && members.getOldVotersCount() == 0
                && members.getVotersList().contains(network.self());
        for (String node : pairSuffices ? Set.of(leader) : Quorum.everyone(members)) {
            if (node.equals(network.self())) continue;
            var unused = network.request(node, Channel.STANDING, ByteString.EMPTY, ANSWER_TIME)
                    .thenAccept(answer -> answered(group, round, node, Network.parse(Standing.parser(), answer)));
        }
    }

    /** Returns whether the group needs no more answers. */
    private boolean answered(Group group, ReadRound round, String node, Standing standing) {
        synchronized (this) {
            if (asking != group) return true;
            group.index = round.add(node, standing);
            if (group.index == ReadRound.UNCONFIRMED) return false;
            asking = null;
            confirmed.add(group);
        }
        askNext();
        applied();
        return true;
    }

    /** The epoch is read last: if it is still the leader's, the index and the members were the leader's too. */
    private Standing standing() {
        Standing.Builder standing = Standing.newBuilder();
        Supervisor.Leadership now = view.leadership();
        Engine engine = supervisor.engine();
        if (engine != null && network.self().equals(now.leader()))
            standing.setCommitIndex(engine.commitIndex()).setMembers(membership.deciding(now.epoch()));
        long promised = storage.state().get().getTerm();
        if (promised != now.epoch()) standing.clear();
        return standing.setPromisedEpoch(promised).build();
    }

    /** Lets go the reads whose index this node has reached. */
    public void applied() {
        Engine engine = supervisor.engine();
        if (engine == null || confirmed.isEmpty()) return;
        long reached = engine.appliedIndex();
        for (Group group : confirmed.toArray(Group[]::new)) {
            if (group.index <= reached && confirmed.remove(group))
                group.outcome.complete(new Outcome.Applied<>(replica.appliedCommands()));
        }
    }

    /** Asks again if the round has stalled, and refuses the reads that can wait no longer. */
    public void tick() {
        String refusal = view.refusalOfPending();
        long now = System.nanoTime();
        applied();
        refuse(
                group -> refusal != null || now - group.deadlineNanos >= 0,
                refusal != null ? refusal : "no majority confirmed the read within " + timeout.toMillis() + " ms");
        Group stalled;
        synchronized (this) {
            stalled = asking != null && now - asking.askedNanos >= RETRY_NANOS ? asking : null;
        }
        if (stalled != null) ask(stalled, true);
        else askNext();
    }

    public void refuseAll(String reason) {
        refuse(group -> true, reason);
    }

    private void refuse(Predicate<Group> due, String reason) {
        List<Group> refused = new ArrayList<>();
        synchronized (this) {
            for (Group group : confirmed.toArray(Group[]::new))
                if (due.test(group) && confirmed.remove(group)) refused.add(group);
            if (asking != null && due.test(asking)) {
                refused.add(asking);
                asking = null;
            }
            if (gathering != null && due.test(gathering)) {
                refused.add(gathering);
                gathering = null;
            }
        }
        for (Group group : refused) group.outcome.complete(new Outcome.Refused<>(reason));
    }
}
