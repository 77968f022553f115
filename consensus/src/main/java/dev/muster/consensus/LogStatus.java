package dev.muster.consensus;

import dev.muster.cluster.ClusterId;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.NodeId;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One node's view of its log.
 *
 * @param clusterId null on a standalone node, and until the cluster is founded
 * @param epoch rises with each leader
 * @param lastEntry the last one on this node's disk, committed or not
 * @param appliedIndex how many commands this node has applied
 * @param behind see {@link ReplicatedLog#isBehind}
 * @param obstacle why a write through this node would fail now, or null
 */
public record LogStatus(
        NodeId self,
        @Nullable ClusterId clusterId,
        EngineKind engine,
        Role role,
        @Nullable NodeId leader,
        long epoch,
        List<Member> members,
        Position lastEntry,
        long appliedIndex,
        boolean behind,
        @Nullable String obstacle) {
    public enum Role {
        /** In no cluster yet. */
        FOUNDING,
        /** Has met its cluster, which has not admitted it yet. */
        JOINING,
        /** Copies the log, and does not vote: it is catching up, or is an observer. */
        LEARNER,
        FOLLOWER,
        LEADER,
        REMOVED
    }

    /** Where an entry is in the log, which ZAB calls its zxid: the epoch that proposed it, and a counter. */
    public record Position(long epoch, long index) {
        @Override
        public String toString() {
            return epoch + ":" + index;
        }
    }

    /**
     * A node that the log names.
     *
     * @param address where it was last seen; null on a standalone node
     * @param up whether it is this node or connected to it
     */
    public record Member(NodeId id, @Nullable NodeAddress address, boolean voter, boolean up) {}

    /** As it is shown. */
    public String roleWord() {
        return role.name().toLowerCase(Locale.ROOT);
    }

    public int voters() {
        return (int) members.stream().filter(Member::voter).count();
    }

    /** How many voters may be down, of all of them, while writes go on. */
    public int survivesFailures() {
        return survivable(voters());
    }

    /** A sentence for the operator on how many failures the cluster survives. */
    public String resilience() {
        int voters = voters();
        if (voters == 0) return "this node belongs to no cluster yet";
        long down = members.stream()
                .filter(member -> member.voter() && !member.up())
                .count();
        String text = resilienceOf(voters);
        return down == 0 ? text : text + "; " + down + " of them " + (down == 1 ? "is" : "are") + " down now";
    }

    /** The same for any number of voters, all of them up. */
    public static String resilienceOf(int voters) {
        String text =
                "with " + count(voters, "voter") + " the cluster survives " + count(survivable(voters), "failure");
        return voters % 2 == 0 ? text + ", no more than with " + (voters - 1) + ": an even count adds nothing" : text;
    }

    private static int survivable(int voters) {
        return Math.max(0, voters - 1) / 2;
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
