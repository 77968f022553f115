package dev.muster.consensus.zab;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.muster.consensus.core.Quorum;
import dev.muster.consensus.proto.Members;
import dev.muster.consensus.store.Entry;
import dev.muster.consensus.zab.wire.Ballot;
import dev.muster.consensus.zab.wire.Farewell;
import dev.muster.consensus.zab.wire.FollowerInfo;
import dev.muster.consensus.zab.wire.Lead;
import dev.muster.consensus.zab.wire.Packet;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One epoch, from its leader's side. In <i>discovery</i> a majority promises a new epoch and shows that none of them has
 * a more recent history, so the leader's holds all that was ever committed. In <i>synchronisation</i> a majority takes
 * on that history, and only then the epoch, which commits it. In <i>broadcast</i> an entry is committed once a majority
 * has synced it.
 *
 * <p>A majority is always one of the latest voters in the leader's history. They change by one node at a time, and only
 * in broadcast, so any two majorities that can be in use overlap.
 */
final class Leading implements Role {
    /** Followers answer heartbeats while their disks work, so only a slow or hopeless discovery meets this limit. */
    private static final long DISCOVERY_MS = 5000;

    private enum Phase {
        CHOOSING_EPOCH,
        PROMISING,
        DISCOVERY,
        SYNCHRONISATION,
        BROADCAST
    }

    private record Handover(String successor, long sinceMs) {}

    private final Self self;
    private final Set<String> electors;

    private final long initialIndex;
    private final Map<String, Feed> feeds = new TreeMap<>();
    private Phase phase = Phase.CHOOSING_EPOCH;
    /** When it began to lead, or last changed the members: new voters get a timeout's time to turn up. */
    private long sinceMs;

    private long epoch;
    private boolean adopted;
    private @Nullable Handover handover;

    /** All of the node's writes must be durable. */
    Leading(Self self, Set<String> electors) {
        this.self = self;
        this.electors = Set.copyOf(electors);
        sinceMs = self.nowMs();
        initialIndex = self.history.last();
    }

    boolean isEstablished() {
        return phase == Phase.BROADCAST;
    }

    private boolean hasReached(Phase other) {
        return phase.compareTo(other) >= 0;
    }

    @Override
    public void begin() {
        inviteMissing(electors::contains);
        advance();
    }

    @Override
    public void ballot(String from, Ballot ballot) {
        if (!members().contains(from)) return;
        if (isOvertakenBy(ballot.getAcceptedEpoch(), ballot.hasLead())) resign("");
        else if (!ballot.hasLead()) invite(from, true);
    }

    /** A member that has accepted a later epoch can never follow this one, so all need a new one. */
    private boolean isOvertakenBy(long acceptedEpoch, boolean leads) {
        return acceptedEpoch > self.epochs.accepted() && (leads || epoch != 0);
    }

    @Override
    public boolean receive(String from, Packet packet) {
        if (packet.hasFollowerInfo()) return admit(from, packet.getSession(), packet.getFollowerInfo());
        Feed feed = feeds.get(from);
        if (feed == null || feed.session != packet.getSession()) return false;
        if (packet.hasAckEpoch()) feed.promised(packet.getAckEpoch());
        else feed.acknowledged(packet.getAck());
        advance();
        return true;
    }

    private boolean admit(String follower, long session, FollowerInfo info) {
        if (!members().contains(follower)) return false;
        self.epochs.note(info.getAcceptedEpoch());
        Feed feed = new Feed(self, follower, session);
        feeds.put(follower, feed);
        if (hasReached(Phase.DISCOVERY)) feed.offerEpoch(epoch);
        advance();
        return true;
    }

    void loaded(Effects.Read read, List<Entry> entries) {
        Feed feed = feeds.get(read.follower());
        if (feed == null || feed.session != read.session()) return;
        // The log was trimmed meanwhile. In its next session the follower is offered the snapshot.
        if (entries.isEmpty()) dismiss(read.follower()::equals);
        else feed.loaded(entries);
        advance();
    }

    @Override
    public void written() {
        advance();
    }

    /** Takes every step that the answers so far allow. */
    private void advance() {
        if (phase == Phase.CHOOSING_EPOCH && isMajority(feed -> true)) chooseEpoch();
        if (phase == Phase.DISCOVERY && isMajority(feed -> feed.backs(self.recency()))) adoptEpoch();
        if (!hasReached(Phase.SYNCHRONISATION)) return;
        commit();
        for (Feed feed : feeds.values()) {
            feed.synchronise(initialIndex);
            feed.flush(isEstablished());
        }
        if (!isEstablished()) return;
        if (handover != null && holdsAll(handover.successor()) && self.history.committed() == self.history.last()) {
            resign(handover.successor());
        } else if (self.history.membersAreCommitted() && !self.voters().contains(self.id)) {
            resign(self.voters().stream().filter(this::holdsAll).findFirst().orElse(""));
        }
    }

    /** Nobody hears of the epoch before it is durable here, so this node can never lead it twice. */
    private void chooseEpoch() {
        phase = Phase.PROMISING;
        epoch = self.epochs.next();
        self.epochs.promise(epoch, self.id);
        self.whenDurable(() -> {
            phase = Phase.DISCOVERY;
            for (Feed feed : feeds.values()) feed.offerEpoch(epoch);
        });
    }

    private void adoptEpoch() {
        phase = Phase.SYNCHRONISATION;
        self.epochs.adopt(epoch);
        self.whenDurable(() -> adopted = true);
    }

    private void commit() {
        List<String> voters = self.voters();
        long[] counted = new long[voters.size()];
        for (int i = 0; i < counted.length; i++) counted[i] = countedIndex(voters.get(i));
        Arrays.sort(counted);
        long agreed = counted[counted.length - Quorum.majority(counted.length)];
        if (agreed < initialIndex) return;
        phase = Phase.BROADCAST;
        self.history.commit(agreed);
        // Nodes that join later learn the founders from the log.
        if (self.history.last() == 0)
            log(Entry.Kind.MEMBERS, self.history.members().toByteString());
    }

    private long countedIndex(String id) {
        if (id.equals(self.id)) return adopted ? self.history.durable() : Feed.NOTHING;
        Feed feed = feeds.get(id);
        return feed == null ? Feed.NOTHING : feed.countedIndex();
    }

    private boolean holdsAll(String id) {
        return countedIndex(id) == self.history.last();
    }

    private boolean isMajority(Predicate<Feed> counts) {
        return self.isMajority(id -> {
            Feed feed = feeds.get(id);
            return id.equals(self.id) || (feed != null && counts.test(feed));
        });
    }

    /** Like the other requests, it needs an established leader and returns why it was refused, or null. */
    @Nullable
    String propose(Entry.Kind kind, ByteString data) {
        if (handover != null) return "the leadership is being handed over";
        if (self.history.isFull()) return "the leader is busy";
        log(kind, data);
        advance();
        return null;
    }

    private void log(Entry.Kind kind, ByteString data) {
        self.history.append(List.of(new Entry(self.history.last() + 1, epoch, kind, data)));
    }

    @Nullable
    String proposeMembers(Members next) {
        if (!self.history.membersAreCommitted()) return "the last change of members is not committed yet";
        String refusal = propose(Entry.Kind.MEMBERS, next.toByteString());
        if (refusal == null) sinceMs = self.nowMs();
        return refusal;
    }

    /** Takes no proposal until the voter has all, and then resigns; or until the timeout, and then goes on. */
    @Nullable
    String handOver(String voter) {
        if (!self.voters().contains(voter) || !feeds.containsKey(voter)) return "that node is no voter that follows";
        handover = new Handover(voter, self.nowMs());
        advance();
        return null;
    }

    @Override
    public void tick() {
        Set<String> members = members();
        dismiss(id -> !members.contains(id) || requireNonNull(feeds.get(id)).isSilent());
        if (handover != null && self.hasTimedOut(handover.sinceMs())) handover = null;
        boolean hopeless =
                !hasReached(Phase.SYNCHRONISATION) && self.nowMs() - sinceMs > DISCOVERY_MS + self.limits.timeoutMs();
        if (hopeless || (self.hasTimedOut(sinceMs) && !isMajority(feed -> true))) {
            resign("");
            return;
        }
        feeds.values().forEach(Feed::heartbeat);
        inviteMissing(id -> false);
    }

    @Override
    public void lost(String id) {
        if (handover != null && handover.successor().equals(id)) handover = null;
        dismiss(id::equals);
    }

    /** With those on their way out, which thus hear that they are. */
    private Set<String> members() {
        Set<String> members = Quorum.everyone(self.history.members());
        members.addAll(Quorum.everyone(self.history.formerMembers()));
        return members;
    }

    private void inviteMissing(Predicate<String> isHeard) {
        for (String id : members()) {
            if (!id.equals(self.id) && !feeds.containsKey(id)) invite(id, isHeard.test(id));
        }
    }

    private void invite(String id, boolean isHeard) {
        Lead.Builder lead = Lead.newBuilder().setEpoch(epoch).setDiscovered(hasReached(Phase.SYNCHRONISATION));
        self.send(id, self.ballot().setHearsYou(isHeard).setLead(lead));
    }

    private void dismiss(Predicate<String> which) {
        for (String id : feeds.keySet().stream().filter(which).toList())
            requireNonNull(feeds.remove(id)).end(Farewell.getDefaultInstance());
    }

    /** The successor may be empty. */
    void resign(String successor) {
        sayFarewell(successor);
        self.become(new Looking(self, "", successor));
    }

    void sayFarewell(String successor) {
        Farewell farewell =
                Farewell.newBuilder().setResigned(true).setSuccessor(successor).build();
        for (Feed feed : feeds.values()) feed.end(farewell);
    }
}
