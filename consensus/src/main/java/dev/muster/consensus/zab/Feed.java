package dev.muster.consensus.zab;

import dev.muster.consensus.store.Entry;
import dev.muster.consensus.zab.wire.Ack;
import dev.muster.consensus.zab.wire.AckEpoch;
import dev.muster.consensus.zab.wire.Broadcast;
import dev.muster.consensus.zab.wire.Farewell;
import dev.muster.consensus.zab.wire.NewEpoch;
import dev.muster.consensus.zab.wire.NewLeader;
import dev.muster.consensus.zab.wire.Packet;
import dev.muster.consensus.zab.wire.Recency;
import dev.muster.consensus.zab.wire.Sync;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The leader's end of one follower's session. Its queue is a stretch of the history, of which at most a window is on
 * its way, so a slow follower costs no memory and holds up nobody.
 */
final class Feed {
    static final long NOTHING = -1;

    private record Flight(long lastIndex, long bytes) {}

    final long session;

    private final Self self;
    private final String follower;
    private long sequence;
    private long heardMs;

    private @Nullable AckEpoch promise;
    /** The last entry with which the epoch began; known from the start of synchronisation. */
    private long initialIndex = NOTHING;

    private boolean streaming;
    private boolean toldNewLeader;
    private boolean reading;
    private long sentIndex;
    private final Deque<Flight> flights = new ArrayDeque<>();
    private long flyingBytes;
    private boolean established;
    private long toldCommitIndex = NOTHING;
    private long countedIndex = NOTHING;

    Feed(Self self, String follower, long session) {
        this.self = self;
        this.follower = follower;
        this.session = session;
        heardMs = self.nowMs();
    }

    boolean isSilent() {
        return self.hasTimedOut(heardMs);
    }

    void offerEpoch(long epoch) {
        send(Packet.newBuilder().setNewEpoch(NewEpoch.newBuilder().setEpoch(epoch)));
    }

    void promised(AckEpoch ack) {
        promise = ack;
    }

    /** Whether the follower has promised the epoch to this leader, and knows nothing that the leader does not. */
    boolean backs(Recency leader) {
        return promise != null
                && promise.getPromisedToYou()
                && Self.OLDEST_FIRST.compare(promise.getRecency(), leader) <= 0;
    }

    /** Tells the follower where its history is to go on from, once it has promised. */
    void synchronise(long epochBeganAt) {
        if (promise == null || initialIndex != NOTHING) return;
        initialIndex = epochBeganAt;
        long shared = self.history.sharedWith(promise.getRecency());
        streaming = shared >= 0;
        sentIndex = streaming ? shared : self.history.snapshotIndex();
        Sync.Builder sync = Sync.newBuilder();
        send(Packet.newBuilder()
                .setSync(streaming ? sync.setSharedIndex(sentIndex) : sync.setSnapshotIndex(sentIndex)));
    }

    void acknowledged(Ack ack) {
        heardMs = self.nowMs();
        if (!ack.hasSyncedIndex()) return;
        streaming = true;
        if (ack.getAdopted()) countedIndex = Math.max(countedIndex, ack.getSyncedIndex());
        while (!flights.isEmpty() && flights.element().lastIndex() <= ack.getSyncedIndex())
            flyingBytes -= flights.remove().bytes();
    }

    /** The last entry that the follower holds durably in this epoch, or {@link #NOTHING}. */
    long countedIndex() {
        return countedIndex;
    }

    /** Sends what is new: proposals as far as the window allows, and commits. */
    void flush(boolean leaderIsEstablished) {
        boolean isNews = leaderIsEstablished != established;
        established = leaderIsEstablished;
        while (streaming) {
            if (!toldNewLeader && sentIndex >= initialIndex) {
                toldNewLeader = true;
                send(Packet.newBuilder().setNewLeader(NewLeader.getDefaultInstance()));
            }
            if (reading || sentIndex == self.history.last() || flyingBytes >= self.limits.windowBytes()) break;
            List<Entry> entries = self.history.recent(sentIndex + 1, self.history.last());
            reading = entries.isEmpty();
            if (reading) self.effects.read(new Effects.Read(follower, session, sentIndex + 1, self.history.durable()));
            else propose(entries);
        }
        if (isNews || (streaming && knownCommitIndex() > toldCommitIndex)) broadcast(Broadcast.newBuilder());
    }

    void loaded(List<Entry> entries) {
        reading = false;
        propose(entries);
    }

    private void propose(List<Entry> entries) {
        int packetBytes = self.limits.packetBytes();
        Broadcast.Builder broadcast = Broadcast.newBuilder();
        for (Entry entry : entries) {
            int offset = 0;
            for (; entry.data().size() - offset > packetBytes; offset += packetBytes) {
                broadcast(broadcast
                        .addProposals(Proposals.piece(entry, offset, offset + packetBytes))
                        .setWantsAck(true));
                broadcast = Broadcast.newBuilder();
            }
            broadcast.addProposals(Proposals.piece(entry, offset, entry.data().size()));
        }
        long bytes = Limits.bytes(entries);
        sentIndex += entries.size();
        flights.add(new Flight(sentIndex, bytes));
        flyingBytes += bytes;
        // Heartbeats wait behind a long run of full packets, which therefore take their place.
        broadcast(broadcast.setWantsAck(bytes >= packetBytes));
    }

    void heartbeat() {
        broadcast(Broadcast.newBuilder().setWantsAck(true));
    }

    private long knownCommitIndex() {
        return Math.min(sentIndex, self.history.committed());
    }

    private void broadcast(Broadcast.Builder broadcast) {
        toldCommitIndex = knownCommitIndex();
        send(Packet.newBuilder()
                .setBroadcast(broadcast.setCommitIndex(toldCommitIndex).setEstablished(established)));
    }

    void end(Farewell farewell) {
        send(Packet.newBuilder().setFarewell(farewell));
    }

    private void send(Packet.Builder packet) {
        self.effects.send(
                follower, packet.setSession(session).setSequence(++sequence).build());
    }
}
