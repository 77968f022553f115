package dev.muster.consensus.group;

import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.NodeId;
import dev.muster.cluster.Peer;
import dev.muster.consensus.EngineKind;
import dev.muster.consensus.LogOptions;
import dev.muster.consensus.LogStatus;
import dev.muster.consensus.core.DiskReserve;
import dev.muster.consensus.core.Engine;
import dev.muster.consensus.core.Quorum;
import dev.muster.consensus.core.Supervisor;
import dev.muster.consensus.proto.Members;
import dev.muster.consensus.proto.Seat;
import dev.muster.consensus.store.Storage;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What this node knows of its cluster, and whether that lets it write. Any thread; never blocks. */
public final class View {
    private static final Logger logger = LoggerFactory.getLogger(View.class);
    /** Writes wait this many election timeouts for a leader; after that they are refused at once. */
    private static final int ELECTION_PATIENCE = 3;

    private static final Duration ADMISSION_TIME = Duration.ofSeconds(5);
    private static final Duration CATCH_UP_TIME = Duration.ofSeconds(30);

    private final Network network;
    private final Storage storage;
    private final Supervisor supervisor;
    private final DiskReserve reserve;
    private final SnapshotTransfer transfer;
    private final Founding founding;
    private final AddressBook book;
    private final EngineKind engine;
    private final long patienceNanos;
    private final Map<String, Integer> formatsSeen = new ConcurrentHashMap<>();

    private volatile int commonFormat = 1;
    private volatile @Nullable String clusterRefusal;
    // Guarded by this.
    private long leaderSeenNanos = System.nanoTime();
    private String loggedLeader = "";
    private String loggedVoters = "";

    public View(
            Network network,
            Storage storage,
            Supervisor supervisor,
            DiskReserve reserve,
            SnapshotTransfer transfer,
            Founding founding,
            AddressBook book,
            LogOptions options) {
        this.network = network;
        this.storage = storage;
        this.supervisor = supervisor;
        this.reserve = reserve;
        this.transfer = transfer;
        this.founding = founding;
        this.book = book;
        engine = options.engine();
        patienceNanos = ELECTION_PATIENCE * options.electionTimeout().toNanos();
    }

    public @Nullable String leader() {
        return supervisor.leadership().leader();
    }

    Supervisor.Leadership leadership() {
        return supervisor.leadership();
    }

    boolean leads() {
        return network.self().equals(leader());
    }

    /** For a change that only the leader can make. */
    Engine leadingEngine() throws IOException {
        Engine running = supervisor.engine();
        if (running == null || !leads()) throw new IOException("the leader has changed");
        return running;
    }

    /** Whether this node's removal is recorded, which comes before it leaves the members. */
    boolean isRemoved() {
        return book.isRemoved(network.self());
    }

    Members members() {
        return storage.members();
    }

    public List<String> votersUp() {
        return members().getVotersList().stream().filter(network::isUp).sorted().toList();
    }

    /** Where the node is, or was last seen. */
    @Nullable
    NodeAddress address(String id) {
        Peer peer = network.peer(id);
        if (peer != null) return peer.address();
        Seat seat = book.seat(id);
        String address =
                seat != null ? seat.getAddress() : storage.state().get().getFoundersOrDefault(id, "");
        return address.isEmpty() ? null : NodeAddress.parse(address, 0);
    }

    /** The newest format of commands that the node applies, or did when it was last seen. */
    int logFormat(String id) {
        Peer peer = network.peer(id);
        if (peer != null) return peer.logFormat();
        Seat seat = book.seat(id);
        return Math.max(formatsSeen.getOrDefault(id, 1), seat == null ? 1 : seat.getLogFormat());
    }

    /** A member may go down before the leader has recorded its format. */
    public void noteFormat(Peer peer) {
        formatsSeen.put(peer.id().toString(), peer.logFormat());
    }

    /** Why a command of this format would halt the log of some member, or null. */
    public @Nullable String refusalOfFormat(int format) {
        if (format <= commonFormat || network.isStandalone()) return null;
        for (String id : Quorum.everyone(members())) {
            if (logFormat(id) < format)
                return "this kind of write needs every member upgraded, and " + name(id) + " is not known to be";
        }
        return null;
    }

    /** The node, in words for the operator. */
    String name(String id) {
        NodeAddress address = address(id);
        return "node " + id + (address == null ? "" : " at " + address);
    }

    boolean canLead() {
        return reserve.shortage() == null && !storage.log().isStalled(patienceNanos);
    }

    /** Why a new write is refused at once, or null. */
    public @Nullable String refusal() {
        String refusal = refusalOfPending();
        return refusal != null ? refusal : reserve.shortage();
    }

    /** Why the writes that are under way should wait no longer, or null. */
    public @Nullable String refusalOfPending() {
        String failure = supervisor.failure();
        return failure != null ? failure : clusterRefusal;
    }

    public @Nullable String obstacle() {
        String refusal = refusal();
        return refusal != null ? refusal : leaderlessness();
    }

    private @Nullable String leaderlessness() {
        String leader = leader();
        if (leader == null) return "no leader has been elected";
        return network.isUp(leader) ? null : "the leader, " + name(leader) + ", cannot be reached from this node";
    }

    /** Long while a leader is feeding this node or is to be expected, short while it may be founding or joining, else none. */
    public Duration patienceAtStart() {
        Members members = members();
        if (network.peers().isEmpty() || role(members, leadership()) == LogStatus.Role.REMOVED) return Duration.ZERO;
        return leader() != null || minority() == null ? CATCH_UP_TIME : ADMISSION_TIME;
    }

    /** Works out again whether the cluster can take a write through this node. */
    public synchronized void refresh() {
        if (network.isStandalone()) return;
        commonFormat = Quorum.everyone(members()).stream()
                .mapToInt(this::logFormat)
                .min()
                .orElse(1);
        String leaderlessness = leaderlessness();
        String refusal = founding.delay();
        if (refusal == null) refusal = transfer.shortage();
        if (refusal == null) refusal = exclusion();
        // A leader elsewhere vouches for its own majority.
        if (refusal == null && (leaderlessness != null || leads())) refusal = minority();
        if (refusal != null || leaderlessness == null) leaderSeenNanos = System.nanoTime();
        else if (System.nanoTime() - leaderSeenNanos > patienceNanos) refusal = leaderlessness;
        clusterRefusal = refusal;
        logChanges();
    }

    private @Nullable String exclusion() {
        // The leader stops feeding a node that it removes, which may thus never get the entry that leaves it out.
        boolean leftBehind = leader() == null && isRemoved();
        if (Quorum.everyone(members()).contains(network.self()) && !leftBehind) return null;
        String remedy = "run 'muster cluster add " + address(network.self()) + "'";
        if (isRemoved()) return "this node was removed from the cluster; to bring it back, " + remedy;
        // A learner leaves the members for a moment as it becomes a voter.
        if (book.seat(network.self()) != null) return null;
        return "this node waits to be admitted to cluster " + network.clusterId()
                + ", which takes a leader; if the leader's member list lacks this node, " + remedy;
    }

    private @Nullable String minority() {
        int voters = members().getVotersCount();
        int seen = votersUp().size();
        if (seen >= Quorum.majority(voters)) return null;
        return "this node sees " + seen + " of the cluster's " + voters + " voting nodes, and a write needs "
                + Quorum.majority(voters);
    }

    private void logChanges() {
        Supervisor.Leadership now = leadership();
        if (now.leader() == null) return;
        String leader = name(now.leader()) + " in epoch " + now.epoch();
        if (!leader.equals(loggedLeader) && network.isUp(now.leader())) {
            loggedLeader = leader;
            logger.info("The log is led by {}", leader);
        }
        String voters = members().getVotersList().toString();
        if (!voters.equals(loggedVoters) && leads()) {
            loggedVoters = voters;
            logger.info("The voters are {}: {}", voters, status(0, false, null).resilience());
        }
    }

    public LogStatus status(long appliedIndex, boolean behind, @Nullable String obstacle) {
        Members members = members();
        Supervisor.Leadership now = leadership();
        List<LogStatus.Member> described = Quorum.everyone(members).stream()
                .sorted()
                .map(id -> new LogStatus.Member(
                        NodeId.parse(id), address(id), members.getVotersList().contains(id), network.isUp(id)))
                .toList();
        return new LogStatus(
                network.identity().nodeId(),
                network.identity().clusterId().orElse(null),
                engine,
                role(members, now),
                now.leader() == null ? null : NodeId.parse(now.leader()),
                now.epoch(),
                described,
                new LogStatus.Position(storage.lastTerm(), storage.log().lastIndex()),
                appliedIndex,
                behind,
                obstacle);
    }

    private LogStatus.Role role(Members members, Supervisor.Leadership now) {
        String self = network.self();
        if (founding.delay() != null) return LogStatus.Role.FOUNDING;
        if (self.equals(now.leader())) return LogStatus.Role.LEADER;
        if (members.getVotersList().contains(self)) return LogStatus.Role.FOLLOWER;
        if (members.getLearnersList().contains(self)) return LogStatus.Role.LEARNER;
        return isRemoved() ? LogStatus.Role.REMOVED : LogStatus.Role.JOINING;
    }
}
