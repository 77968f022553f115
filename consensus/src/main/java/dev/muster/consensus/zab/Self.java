package dev.muster.consensus.zab;

import static java.util.Objects.requireNonNull;

import dev.muster.consensus.core.Quorum;
import dev.muster.consensus.zab.wire.Ballot;
import dev.muster.consensus.zab.wire.Packet;
import dev.muster.consensus.zab.wire.Recency;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a node's roles share, and which of them it is in. */
final class Self {
    static final Comparator<Recency> OLDEST_FIRST = Comparator.comparingLong(Recency::getCurrentEpoch)
            .thenComparingLong(Recency::getLastEpoch)
            .thenComparingLong(Recency::getLastIndex);

    final String id;
    final Limits limits;
    final Effects effects;
    final Writes writes;
    final Epochs epochs;
    final History history;

    private final LongSupplier clockMs;
    private long sessions;
    private @Nullable Role role;

    Self(Stored stored, Limits limits, Effects effects, LongSupplier clockMs, long random) {
        this.limits = limits;
        this.effects = effects;
        this.clockMs = clockMs;
        id = stored.state().getNodeId();
        writes = new Writes(effects);
        epochs = new Epochs(stored.state(), writes);
        history = new History(stored, writes, limits);
        sessions = random;
    }

    long nowMs() {
        return clockMs.getAsLong();
    }

    boolean hasTimedOut(long sinceMs) {
        return nowMs() - sinceMs > limits.timeoutMs();
    }

    long newSession() {
        return ++sessions;
    }

    Role role() {
        return requireNonNull(role);
    }

    /** The caller's role is over, and must do nothing more. */
    void become(Role next) {
        role = next;
        next.begin();
    }

    /** Runs the action once the writes so far are durable, unless the node has left its role by then. */
    void whenDurable(Runnable action) {
        Role asking = role;
        writes.then(() -> {
            if (role().equals(asking)) action.run();
        });
    }

    Recency recency() {
        return Recency.newBuilder()
                .setCurrentEpoch(epochs.current())
                .setLastEpoch(history.epochAt(history.last()))
                .setLastIndex(history.last())
                .build();
    }

    Ballot.Builder ballot() {
        return Ballot.newBuilder().setRecency(recency()).setAcceptedEpoch(epochs.accepted());
    }

    void send(String to, Ballot.Builder ballot) {
        effects.send(to, Packet.newBuilder().setBallot(ballot).build());
    }

    List<String> voters() {
        return history.members().getVotersList();
    }

    boolean isMajority(Predicate<String> counts) {
        return voters().stream().filter(counts).count() >= Quorum.majority(voters().size());
    }
}
