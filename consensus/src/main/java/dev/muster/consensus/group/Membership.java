package dev.muster.consensus.group;

import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.Peer;
import dev.muster.consensus.Outcome;
import dev.muster.consensus.WriteFailedException;
import dev.muster.consensus.core.Engine;
import dev.muster.consensus.core.Proposer;
import dev.muster.consensus.core.Quorum;
import dev.muster.consensus.core.Threads;
import dev.muster.consensus.proto.Members;
import dev.muster.consensus.proto.Seat;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The leader's care of its members: it admits listed nodes as learners, makes them voters once they keep up unless they are observers, and lets
 * a wiped node replace its former self. Each step follows from the present state alone, so a new leader carries on.
 */
public final class Membership {
    private static final Logger logger = LoggerFactory.getLogger(Membership.class);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

    private static final int OBSERVERS_FORMAT = 2;

    private interface Step {
        void take() throws IOException;
    }

    /** The voters whose majorities count, since a change that this node began as the leader of an epoch. */
    private record Deciding(long epoch, Members members) {}

    private final Network network;
    private final View view;
    private final Succession succession;
    private final InSync inSync;
    private final AddressBook book;
    private final Proposer proposer;
    private final Executor background;
    private final AtomicBoolean busy = new AtomicBoolean();
    private volatile @Nullable Deciding deciding;

    public Membership(
            Network network,
            View view,
            Succession succession,
            InSync inSync,
            AddressBook book,
            Proposer proposer,
            Executor background) {
        this.network = network;
        this.view = view;
        this.succession = succession;
        this.inSync = inSync;
        this.book = book;
        this.proposer = proposer;
        this.background = background;
    }

    /** Never blocks. */
    public void tick() {
        Members members = view.members();
        if (!view.leads()
                || view.refusalOfPending() != null
                || nextStep(members) == null
                || !busy.compareAndSet(false, true)) return;
        background.execute(() -> {
            try {
                takeNextStep();
            } catch (IOException e) {
                if (view.leads()) logger.info("A change of members will be tried again: {}", e.getMessage());
                Threads.waitFor(PAUSE_AFTER_FAILURE, () -> !view.leads());
            } finally {
                busy.set(false);
            }
        });
    }

    private synchronized void takeNextStep() throws IOException {
        // Planned again from the engine's members, since this node's disk may be a change behind them.
        Step step = nextStep(view.leadingEngine().members());
        if (step != null) step.take();
    }

    private @Nullable Step nextStep(Members members) {
        if (!view.canLead()) return succession.successor() == null ? null : succession::handOver;
        for (String id : Quorum.everyone(members)) {
            String address = Objects.toString(view.address(id), "");
            Seat seat = book.seat(id);
            if (!address.isEmpty()
                    && (seat == null
                            || !seat.getAddress().equals(address)
                            || seat.getLogFormat() != view.logFormat(id))) {
                return () -> record(id, address, book.isRemoved(id));
            }
        }
        for (Peer peer : network.peers()) {
            String id = peer.id().toString();
            if (members.getLearnersList().contains(id)
                    && !book.isObserver(id)
                    && !book.isRemoved(id)
                    && inSync.isFit(id)) return () -> promote(id, members);
            if (!Quorum.everyone(members).contains(id) && isWelcome(peer, members)) return () -> admit(id, members);
        }
        // A removal or replacement that was interrupted. Not during an upgrade, in which every voter is needed in turn.
        if (view.refusalOfFormat(Peer.LOG_FORMAT) != null) return null;
        for (String id : Quorum.everyone(members)) {
            if (book.isRemoved(id) && lossOfMajority(id, members) == null) return () -> leaveOut(id, members);
        }
        return null;
    }

    private boolean isWelcome(Peer peer, Members members) {
        String id = peer.id().toString();
        if (!network.isOfThisCluster(peer) || peer.draining() || book.isRemoved(id)) return false;
        return book.seat(id) != null
                || !formerSelves(id, Quorum.everyone(members)).isEmpty()
                || network.listed().stream()
                        .map(network::at)
                        .anyMatch(listed -> listed != null && listed.id().equals(peer.id()));
    }

    /** The members that are down and were last seen where this node is now. */
    private List<String> formerSelves(String id, Collection<String> among) {
        NodeAddress address = view.address(id);
        return among.stream()
                .filter(other -> !network.isUp(other) && address != null && address.equals(view.address(other)))
                .toList();
    }

    private void admit(String id, Members members) throws IOException {
        List<String> former = formerSelves(id, members.getLearnersList());
        List<String> learners = without(members.getLearnersList(), former);
        learners.add(id);
        if (former.stream().anyMatch(book::isObserver)) record(id, Objects.toString(view.address(id), ""), false, true);
        changeMembers(members.getVotersList(), learners);
        logger.info("Admitted {} as a learner", view.name(id));
        for (String replaced : former) record(replaced, "", false);
    }

    private void promote(String id, Members members) throws IOException {
        List<String> learners = without(members.getLearnersList(), List.of(id));
        List<String> former = formerSelves(id, members.getVotersList());
        List<String> voters = without(members.getVotersList(), former);
        voters.add(id);
        for (String replaced : former) recordRemoval(replaced);
        changeMembers(voters, learners);
        logger.info(
                "Made {} a voter{}",
                view.name(id),
                former.isEmpty() ? "" : " in place of " + String.join(", ", former));
        for (String replaced : former) record(replaced, "", false);
    }

    /** Blocks. Returns why it is refused, or null. The node is admitted by a later step. */
    synchronized @Nullable String invite(Peer peer, boolean observer) throws IOException {
        String id = peer.id().toString();
        if (observer && view.leadingEngine().members().getVotersList().contains(id))
            return view.name(id) + " is a voter; remove it first";
        // A leader of an older release would make it a voter.
        String refusal = observer ? view.refusalOfFormat(OBSERVERS_FORMAT) : null;
        if (refusal == null) record(id, peer.address().toString(), false, observer);
        return refusal;
    }

    /** Blocks. */
    synchronized Outcome<String> remove(String id) throws IOException {
        Members members = view.leadingEngine().members();
        String name = view.name(id);
        if (!Quorum.everyone(members).contains(id)) return new Outcome.Refused<>(name + " is not a member");
        String refusal = lossOfMajority(id, members);
        if (refusal != null) return new Outcome.Refused<>(refusal);
        recordRemoval(id);
        leaveOut(id, members);
        return new Outcome.Applied<>(name + " is removed; stop it, and take it out of the member lists");
    }

    /** Why the others could not go on without the node, or null. */
    private @Nullable String lossOfMajority(String id, Members members) {
        List<String> voters = without(members.getVotersList(), List.of(id));
        if (voters.isEmpty()) return view.name(id) + " is the last voter";
        long up = voters.stream()
                .filter(voter -> network.isUp(voter) && inSync.isFit(voter))
                .count();
        if (up >= Quorum.majority(voters.size())) return null;
        return "without " + view.name(id) + ", " + up + " of " + voters.size()
                + " voters would be up and in sync, and a write needs " + Quorum.majority(voters.size());
    }

    private void recordRemoval(String id) throws IOException {
        record(id, Objects.toString(view.address(id), ""), true);
    }

    /** The node first learns of its removal or loses its lease, so it never passes for in sync once nobody waits for it. */
    private void leaveOut(String id, Members members) throws IOException {
        inSync.awaitEverywhere();
        changeMembers(without(members.getVotersList(), List.of(id)), without(members.getLearnersList(), List.of(id)));
        logger.info("Removed {}", view.name(id));
    }

    /** On the leader; never blocks. Its disk, which {@link View#members} reads, may be behind the changes that it has made. */
    Members deciding(long epoch) {
        Deciding latest = deciding;
        return latest != null && latest.epoch() == epoch ? latest.members() : view.members();
    }

    private void changeMembers(List<String> voters, List<String> learners) throws IOException {
        long epoch = view.leadership().epoch();
        Engine engine = view.leadingEngine();
        Members after = Members.newBuilder().addAllVoters(voters).build();
        deciding = new Deciding(
                epoch,
                after.toBuilder()
                        .addAllOldVoters(engine.members().getVotersList())
                        .build());
        engine.changeMembers(voters, learners);
        deciding = new Deciding(epoch, after);
    }

    private void record(String id, String address, boolean removed) throws IOException {
        record(id, address, removed, book.isObserver(id));
    }

    private void record(String id, String address, boolean removed, boolean observer) throws IOException {
        Seat seat = Seat.newBuilder()
                .setNodeId(id)
                .setAddress(address)
                .setRemoved(removed)
                .setObserver(observer)
                .setLogFormat(view.logFormat(id))
                .build();
        try {
            proposer.propose(book, seat.toByteString(), false).join().orThrow();
        } catch (WriteFailedException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static List<String> without(List<String> ids, List<String> unwanted) {
        List<String> rest = new ArrayList<>(ids);
        rest.removeAll(unwanted);
        return rest;
    }
}
