package dev.muster.consensus.zab;

import dev.muster.consensus.zab.wire.Ballot;
import dev.muster.consensus.zab.wire.Packet;
import dev.muster.consensus.zab.wire.Recency;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Fast leader election. A node votes for the best candidate that it knows, itself included: the highest current epoch,
 * then zxid, then id. One that a majority votes for begins to lead, and the others follow when it says so.
 *
 * <p>Votes are not passed on, and only a node that is in touch with a majority stands. So a node that can send but not
 * receive attracts nobody, and one that is cut off disturbs nobody. Safety does not rest on any of this: see {@link
 * Leading}.
 */
final class Looking implements Role {
    private record Heard(Ballot ballot, long atMs) {}

    private final Self self;
    private final long sinceMs;
    private final String successor;
    /** Voters whose votes are not worth waiting for. */
    private final Set<String> gone = new HashSet<>();

    private final Map<String, Heard> heard = new TreeMap<>();
    private boolean stands;
    private String vote = "";
    private long lastWithoutMajorityMs;

    Looking(Self self) {
        this(self, "", "");
    }

    /** Either id may be empty. Only the successor stands at first. */
    Looking(Self self, String goneLeader, String successor) {
        this.self = self;
        this.successor = successor;
        sinceMs = self.nowMs();
        lastWithoutMajorityMs = sinceMs;
        gone.add(goneLeader);
    }

    @Override
    public void begin() {
        tick();
    }

    @Override
    public void tick() {
        heard.values().removeIf(news -> self.nowMs() - news.atMs() > self.limits.timeoutMs() / 2);
        choose();
        tellAll();
        leadIfElected();
    }

    @Override
    public void ballot(String from, Ballot ballot) {
        if (ballot.hasLead() && ballot.getHearsYou() && mayFollow(ballot)) {
            self.become(new Following(self, from));
            return;
        }
        boolean isNew = heard.put(from, new Heard(ballot, self.nowMs())) == null;
        gone.remove(from);
        if (choose()) tellAll();
        else if (isNew || !ballot.getHearsYou()) tell(from);
        leadIfElected();
    }

    /** Until discovery is over, a leader has no use for a follower that knows more than it does. */
    private boolean mayFollow(Ballot leader) {
        long epoch = leader.getLead().getEpoch();
        return (epoch == 0 || epoch >= self.epochs.accepted())
                && (leader.getLead().getDiscovered() || compareWithOwn(leader) >= 0);
    }

    @Override
    public boolean receive(String from, Packet packet) {
        return false;
    }

    @Override
    public void written() {
        if (choose()) tellAll();
        leadIfElected();
    }

    @Override
    public void lost(String id) {
        heard.remove(id);
        gone.add(id);
        written();
    }

    /** Returns whether this node's ballot has changed. */
    private boolean choose() {
        boolean stood = stands;
        String voted = vote;
        stands = mayLead()
                && self.isMajority(id -> id.equals(self.id) || says(id, ballot -> compareWithOwn(ballot) <= 0));
        vote = stands ? self.id : "";
        Recency best = self.recency();
        for (Map.Entry<String, Heard> other : heard.entrySet()) {
            if (!says(other.getKey(), Ballot::getStands)) continue;
            Recency recency = other.getValue().ballot().getRecency();
            int order = Self.OLDEST_FIRST.compare(recency, best);
            if (order > 0 || (order == 0 && other.getKey().compareTo(vote) > 0)) {
                best = recency;
                vote = other.getKey();
            }
        }
        return stands != stood || !vote.equals(voted);
    }

    /**
     * A node that has logged its own removal may be the only one with that entry, and must then lead to commit it. One
     * whose disk hangs would win and get no further.
     */
    private boolean mayLead() {

        boolean votes = self.voters().contains(self.id)
                || self.history.formerMembers().getVotersList().contains(self.id);
        boolean defers = !successor.isEmpty()
                && !successor.equals(self.id)
                && !gone.contains(successor)
                && !self.hasTimedOut(sinceMs);
        return votes && !defers && self.writes.areDurable();
    }

    /** Waits a tick for the votes that are missing, since one of them may be for a better candidate. */
    private void leadIfElected() {
        Predicate<String> forMe =
                id -> id.equals(self.id) || says(id, ballot -> ballot.getVote().equals(self.id));
        if (!vote.equals(self.id) || !self.isMajority(forMe)) {
            lastWithoutMajorityMs = self.nowMs();
        } else if (successor.equals(self.id)
                || self.voters().stream().allMatch(forMe.or(gone::contains))
                || self.nowMs() - lastWithoutMajorityMs >= self.limits.tickMs()) {
            self.become(new Leading(self, heard.keySet()));
        }
    }

    /** False unless that node is looking too, and the two hear each other. */
    private boolean says(String id, Predicate<Ballot> what) {
        Heard news = heard.get(id);
        return news != null && !news.ballot().hasLead() && news.ballot().getHearsYou() && what.test(news.ballot());
    }

    private int compareWithOwn(Ballot ballot) {
        return Self.OLDEST_FIRST.compare(ballot.getRecency(), self.recency());
    }

    private void tellAll() {
        Set<String> audience = new TreeSet<>(self.voters());
        audience.addAll(heard.keySet());
        audience.remove(self.id);
        audience.forEach(this::tell);
    }

    private void tell(String id) {
        self.send(
                id,
                self.ballot()
                        .setHearsYou(heard.containsKey(id))
                        .setStands(stands)
                        .setVote(vote));
    }
}
