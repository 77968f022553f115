package dev.muster.consensus.group;

import com.google.protobuf.ByteString;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.Peer;
import dev.muster.consensus.Outcome;
import dev.muster.consensus.core.Threads;
import dev.muster.consensus.proto.Change;
import dev.muster.consensus.proto.ChangeReply;
import dev.muster.consensus.store.StorageException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Carries an operator's change to the leader, which makes one at a time, and its outcome back. Any thread. */
public final class Changes {
    private static final Duration CONNECT_LIMIT = Duration.ofSeconds(5);
    private static final Duration CATCH_UP_LIMIT = Duration.ofSeconds(30);
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private final Network network;
    private final View view;
    private final Membership membership;
    private final Succession succession;
    private final Executor background;
    private final AtomicBoolean busy = new AtomicBoolean();

    public Changes(Network network, View view, Membership membership, Succession succession, Executor background) {
        this.network = network;
        this.view = view;
        this.membership = membership;
        this.succession = succession;
        this.background = background;
        network.onRequest(
                Channel.CHANGE, Change.parser(), (from, change) -> begin(change).thenApply(Changes::encode));
    }

    /** Never blocks, and always completes normally. */
    public CompletableFuture<Outcome<String>> ask(Change change) {
        String leader = view.leader();
        String obstacle = network.isStandalone()
                ? "this node runs standalone; restart it in cluster mode first"
                : view.refusalOfPending();
        if (obstacle != null || leader == null)
            return refused(obstacle != null ? obstacle : "no leader has been elected");
        return network.request(leader, Channel.CHANGE, change.toByteString(), TIMEOUT)
                .thenApply(Changes::decode)
                .exceptionally(
                        failure -> new Outcome.Unknown<>("the leader did not answer; look at the cluster's status"));
    }

    private CompletableFuture<Outcome<String>> begin(Change change) {
        if (!view.leads()) return refused("the leader is changing; try again");
        if (!busy.compareAndSet(false, true)) return refused("another change is under way; try again");
        return CompletableFuture.supplyAsync(() -> make(change), background);
    }

    private Outcome<String> make(Change change) {
        try {
            if (change.hasRemoveNodeId() || change.hasLeaderNodeId()) succession.awaitReports();
            return switch (change.getChangeCase()) {
                case ADD_ADDRESS -> add(NodeAddress.parse(change.getAddAddress(), 0), false);
                case OBSERVER_ADDRESS -> add(NodeAddress.parse(change.getObserverAddress(), 0), true);
                case REMOVE_NODE_ID -> membership.remove(change.getRemoveNodeId());
                case LEADER_NODE_ID -> succession.transferTo(change.getLeaderNodeId());
                case CHANGE_NOT_SET ->
                    new Outcome.Refused<>("the leader runs an older release, which lacks this change");
            };
        } catch (IOException e) {
            return new Outcome.Unknown<>(StorageException.describe(e));
        } finally {
            busy.set(false);
        }
    }

    private Outcome<String> add(NodeAddress address, boolean observer) throws IOException {
        boolean dialledBefore = network.status(address).isPresent();
        network.dial(address);
        Threads.waitFor(CONNECT_LIMIT, () -> network.isOfThisCluster(network.at(address)) || !view.leads());
        Peer peer = network.at(address);
        if (peer == null || !network.isOfThisCluster(peer)) {
            String reason = peer == null
                    ? "no node answers at " + network.trouble(address) + "; start it in cluster mode first"
                    : "the node at " + address
                            + " has not joined this cluster; it needs an empty data folder and the same muster.consensus";
            if (!dialledBefore) network.forget(address);
            return new Outcome.Refused<>(reason);
        }
        String id = peer.id().toString();
        String refusal = membership.invite(peer, observer);
        if (refusal != null) return new Outcome.Refused<>(refusal);
        BooleanSupplier done = () -> observer
                ? view.members().getLearnersList().contains(id)
                : view.members().getVotersList().contains(id) && view.members().getOldVotersCount() == 0;
        Threads.waitFor(CATCH_UP_LIMIT, () -> done.getAsBoolean() || !view.leads());
        if (observer && !done.getAsBoolean())
            return new Outcome.Unknown<>(view.name(id) + " is invited as an observer, and is no member yet");
        if (observer) return new Outcome.Applied<>(view.name(id) + " is an observer: a learner that will not vote");
        return new Outcome.Applied<>(
                view.name(id) + (done.getAsBoolean() ? " is a voter" : " is catching up, and will vote once it has"));
    }

    private static CompletableFuture<Outcome<String>> refused(String reason) {
        return CompletableFuture.completedFuture(new Outcome.Refused<>(reason));
    }

    private static ByteString encode(Outcome<String> outcome) {
        ChangeReply.Builder reply = ChangeReply.newBuilder();
        if (outcome instanceof Outcome.Refused<String> refused) reply.setRefused(refused.reason());
        else if (outcome instanceof Outcome.Unknown<String> unknown) reply.setUnknown(unknown.reason());
        else reply.setDone(outcome.orThrow());
        return reply.build().toByteString();
    }

    private static Outcome<String> decode(ByteString bytes) {
        ChangeReply reply = Network.parse(ChangeReply.parser(), bytes);
        if (reply.hasDone()) return new Outcome.Applied<>(reply.getDone());
        return reply.hasRefused()
                ? new Outcome.Refused<>(reply.getRefused())
                : new Outcome.Unknown<>(reply.getUnknown());
    }
}
