package dev.muster.consensus.zab;

import dev.muster.consensus.store.Entry;
import dev.muster.consensus.zab.wire.Ack;
import dev.muster.consensus.zab.wire.AckEpoch;
import dev.muster.consensus.zab.wire.Ballot;
import dev.muster.consensus.zab.wire.Broadcast;
import dev.muster.consensus.zab.wire.Farewell;
import dev.muster.consensus.zab.wire.FollowerInfo;
import dev.muster.consensus.zab.wire.Packet;
import dev.muster.consensus.zab.wire.Sync;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One session with a leader: promise its epoch, take on its history, then log and acknowledge what it proposes. The
 * session ends at the first packet that is missing, so what arrives is in order. An observer does just the same; the
 * leader does not count it.
 */
final class Following implements Role {
    private enum Phase {
        PROMISING,
        AWAITING_SYNC,
        FETCHING,
        /** This node's history is the beginning of the leader's. */
        MATCHING,
        ADOPTED
    }

    private final Self self;
    private final String leader;
    private final long session;
    private final Proposals proposals = new Proposals();
    private long sequence;
    private long heardMs;

    private long epoch;
    private Phase phase = Phase.PROMISING;
    private boolean established;
    private Ack lastAck = Ack.getDefaultInstance();

    Following(Self self, String leader) {
        this.self = self;
        this.leader = leader;
        session = self.newSession();
        heardMs = self.nowMs();
    }

    /** Null until the leader takes writes. */
    @Nullable
    String establishedLeader() {
        return established && epoch != 0 ? leader : null;
    }

    boolean isFetching() {
        return phase == Phase.FETCHING;
    }

    private boolean matches() {
        return phase.compareTo(Phase.MATCHING) >= 0;
    }

    @Override
    public void begin() {
        send(Packet.newBuilder().setFollowerInfo(FollowerInfo.newBuilder().setAcceptedEpoch(self.epochs.accepted())));
    }

    @Override
    public void ballot(String from, Ballot ballot) {
        if (from.equals(leader) && !ballot.hasLead()) self.become(new Looking(self));
    }

    @Override
    public boolean receive(String from, Packet packet) {
        if (!from.equals(leader) || packet.getSession() != session) return false;
        heardMs = self.nowMs();
        if (packet.hasFarewell()) leave(packet.getFarewell());
        else if (packet.getSequence() != ++sequence) self.become(new Looking(self));
        else if (packet.hasBroadcast()) take(packet.getBroadcast());
        else if (packet.hasNewEpoch()) promise(packet.getNewEpoch().getEpoch());
        else if (packet.hasSync()) synchronise(packet.getSync());
        else if (packet.hasNewLeader()) adopt();
        return true;
    }

    private void leave(Farewell farewell) {
        self.become(new Looking(self, farewell.getResigned() ? leader : "", farewell.getSuccessor()));
    }

    private void promise(long proposed) {
        if (proposed < self.epochs.accepted()) {
            self.become(new Looking(self));
            return;
        }
        epoch = proposed;
        self.epochs.promise(epoch, leader);
        self.whenDurable(() -> {
            phase = Phase.AWAITING_SYNC;
            acknowledgeEpoch();
        });
    }

    private void acknowledgeEpoch() {
        send(Packet.newBuilder()
                .setAckEpoch(AckEpoch.newBuilder()
                        .setRecency(self.recency())
                        .setPromisedToYou(self.epochs.isPromisedTo(leader))));
    }

    private void synchronise(Sync sync) {
        if (sync.hasSharedIndex()) {
            self.history.truncateAfter(sync.getSharedIndex());
            phase = Phase.MATCHING;
            return;
        }
        phase = Phase.FETCHING;
        self.writes.begin(new Write.Fetch(leader, sync.getSnapshotIndex()));
        self.whenDurable(() -> {
            if (self.history.snapshotIndex() == sync.getSnapshotIndex()) phase = Phase.MATCHING;
            else self.become(new Looking(self));
        });
    }

    private void adopt() {
        self.epochs.adopt(epoch);
        self.whenDurable(() -> phase = Phase.ADOPTED);
        written();
    }

    private void take(Broadcast broadcast) {
        established = broadcast.getEstablished();
        List<Entry> entries = proposals.take(broadcast);
        if (!entries.isEmpty()) self.history.append(entries);
        if (matches()) self.history.commit(broadcast.getCommitIndex());
        if (!broadcast.getWantsAck()) return;
        // Answers are not numbered, so each heartbeat has the last ones repeated.
        if (phase == Phase.AWAITING_SYNC) acknowledgeEpoch();
        acknowledge(ack());
    }

    @Override
    public void written() {
        Ack ack = ack();
        if (!ack.equals(lastAck)) acknowledge(ack);
    }

    private Ack ack() {
        Ack.Builder ack = Ack.newBuilder().setAdopted(phase == Phase.ADOPTED);
        if (matches()) ack.setSyncedIndex(self.history.durable());
        return ack.build();
    }

    private void acknowledge(Ack ack) {
        lastAck = ack;
        send(Packet.newBuilder().setAck(ack));
    }

    @Override
    public void tick() {
        if (self.hasTimedOut(heardMs)) lost(leader);
    }

    @Override
    public void lost(String id) {
        if (id.equals(leader)) self.become(new Looking(self, leader, ""));
    }

    private void send(Packet.Builder packet) {
        self.effects.send(leader, packet.setSession(session).build());
    }
}
