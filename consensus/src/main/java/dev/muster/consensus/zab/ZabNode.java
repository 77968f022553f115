package dev.muster.consensus.zab;

import com.google.protobuf.ByteString;
import dev.muster.consensus.proto.Members;
import dev.muster.consensus.proto.SnapshotHeader;
import dev.muster.consensus.store.Entry;
import dev.muster.consensus.zab.wire.Farewell;
import dev.muster.consensus.zab.wire.Packet;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One node's part in ZAB. It owns no thread, socket, file or clock: each input changes its state and asks for {@link
 * Effects}, so the simulator runs the very class that the server does. One thread at a time; never blocks. An exception
 * means a broken invariant, and the node is then of no more use.
 */
final class ZabNode {
    private static final String NOT_LEADING = "no leader has been elected";

    private final Self self;

    /** The clock is monotonic. The random number keeps this run's sessions apart from those of earlier runs. */
    ZabNode(Stored stored, Limits limits, Effects effects, LongSupplier clockMs, long random) {
        self = new Self(stored, limits, effects, clockMs, random);
    }

    void start() {
        self.become(new Looking(self));
    }

    /** Is the last input. Spares the followers the timeout. */
    void stop() {
        if (self.role() instanceof Leading leading) leading.sayFarewell("");
    }

    /** Comes every {@link Limits#tickMs}. */
    void tick() {
        self.role().tick();
    }

    void receive(String from, Packet packet) {
        if (packet.hasBallot()) {
            self.epochs.note(packet.getBallot().getAcceptedEpoch());
            self.role().ballot(from, packet.getBallot());
        } else if (!self.role().receive(from, packet) && isFromFollower(packet)) {
            self.effects.send(
                    from,
                    Packet.newBuilder()
                            .setSession(packet.getSession())
                            .setFarewell(Farewell.getDefaultInstance())
                            .build());
        }
    }

    private static boolean isFromFollower(Packet packet) {
        return packet.hasFollowerInfo() || packet.hasAckEpoch() || packet.hasAck();
    }

    /** The other node's process has ended. If that is wrong, it costs at most an election. */
    void lost(String id) {
        self.role().lost(id);
    }

    /** That many more writes are durable. */
    void written(int count) {
        self.writes.finished(count);
        self.role().written();
    }

    /** At most a packet's worth of what was asked for, or nothing if the log no longer holds the first entry. */
    void loaded(Effects.Read read, List<Entry> entries) {
        if (self.role() instanceof Leading leading) leading.loaded(read, entries);
    }

    /** Whether a {@link Write.Fetch} is still of use. */
    boolean wantsSnapshot() {
        return self.role() instanceof Following following && following.isFetching();
    }

    void fetched(SnapshotHeader snapshot) {
        self.history.restartFrom(snapshot);
    }

    /** The header for a snapshot of the state after a committed entry, or null if there is a later snapshot. */
    @Nullable
    SnapshotHeader snapshotHeader(long index) {
        if (index <= self.history.snapshotIndex()) return null;
        return SnapshotHeader.newBuilder()
                .setIndex(index)
                .setTerm(self.history.epochAt(index))
                .setMembers(self.history.membersAt(index))
                .build();
    }

    void snapshotSaved(long index) {
        self.history.snapshotSaved(index);
    }

    /** Like the other requests, returns why it was refused, or null. */
    @Nullable
    String propose(ByteString batch) {
        Leading leading = leading();
        return leading == null ? NOT_LEADING : leading.propose(Entry.Kind.BATCH, batch);
    }

    /** Logs the next step toward those members: one voter more, or else one fewer. Observers change with the last step. */
    @Nullable
    String stepToward(Members wanted) {
        Leading leading = leading();
        return leading == null ? NOT_LEADING : leading.proposeMembers(MemberSteps.next(members(), wanted));
    }

    @Nullable
    String handOver(String voter) {
        Leading leading = leading();
        return leading == null ? NOT_LEADING : leading.handOver(voter);
    }

    private @Nullable Leading leading() {
        return self.role() instanceof Leading leading && leading.isEstablished() ? leading : null;
    }

    /** Null unless this node knows of a leader that takes writes. */
    @Nullable
    String leader() {
        if (self.role() instanceof Following following) return following.establishedLeader();
        return leading() == null ? null : self.id;
    }

    /** The leader's, if there is one. */
    long epoch() {
        return self.epochs.accepted();
    }

    long commitIndex() {
        return self.history.committed();
    }

    /**
     * Where the committed entries from an index on are to be had.
     *
     * @param atHand some of them, or none if the first is only in the log or the snapshot
     * @param lastInLog how far the log may be read. Beyond it there can be a dead leader's entries, about to be truncated
     */
    record Committed(List<Entry> atHand, long lastInLog) {}

    Committed committedFrom(long index) {
        return new Committed(
                index > commitIndex() ? List.of() : self.history.recent(index, commitIndex()),
                Math.min(commitIndex(), self.history.durable()));
    }

    Members members() {
        return self.history.members();
    }

    Members committedMembers() {
        return self.history.membersAt(commitIndex());
    }
}
