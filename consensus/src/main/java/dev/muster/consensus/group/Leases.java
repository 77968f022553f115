package dev.muster.consensus.group;

import dev.muster.consensus.core.Quorum;
import dev.muster.consensus.proto.Lease;
import dev.muster.consensus.proto.Report;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * One leader's account of which nodes are in sync. A node is in sync while it holds a lease and has applied what the
 * lease requires, which is all that any node had applied when it was granted. So an entry shows on every node in sync
 * once each node has either applied it or seen its older leases run out. Time is an input; one thread at a time.
 */
final class Leases {
    static final long LEASE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    /** A deposed leader grants leases for up to one lease's time, and they last for another. */
    static final long INHERITED_NANOS = 2 * LEASE_NANOS;

    private record Mark(long expiresNanos, long index) {}

    private static final class Holder {
        final Deque<Mark> leases = new ArrayDeque<>();
        /** The highest, as reports can overtake one another. A restart may go back, but it also ends the node's leases. */
        long appliedIndex;

        long latestIndex;
        boolean canLead;
        long heardNanos;
        /** When it last surely followed this leader. A report may have waited, unread, while this process was paused. */
        long followedNanos;
    }

    private final Map<String, Holder> holders = new HashMap<>();
    private final Deque<Mark> recentHighs = new ArrayDeque<>();
    private long highestApplied;
    /** What some node had applied a lease's time ago. A node that lacks it would only hold writes up. */
    private long overdueIndex;

    /** A new leader has applied all that was acknowledged before it, so every lease requires that much. */
    Leases(Collection<String> members, long leaderAppliedIndex, long now) {
        highestApplied = leaderAppliedIndex;
        for (String member : members) holder(member, now).leases.add(new Mark(now + INHERITED_NANOS, 0));
    }

    private Holder holder(String id, long now) {
        return holders.computeIfAbsent(id, unused -> {
            Holder holder = new Holder();
            holder.heardNanos = now - LEASE_NANOS;
            holder.followedNanos = now - LEASE_NANOS;
            return holder;
        });
    }

    void applied(String id, Report report, long now) {
        Holder holder = holder(id, now);
        holder.latestIndex = report.getAppliedIndex();
        holder.appliedIndex = Math.max(holder.appliedIndex, holder.latestIndex);
        holder.canLead = report.getCanLead();
        holder.heardNanos = now;
        if (report.hasSentNanos() && report.getSentNanos() - holder.followedNanos > 0)
            holder.followedNanos = now - Math.max(0, now - report.getSentNanos());
        highestApplied = Math.max(highestApplied, report.getAppliedIndex());
    }

    /** Follows {@link #applied}. Nothing is granted unless a majority of the voters still reports to this leader. */
    Lease grant(String id, List<String> voters, long now) {
        while (!recentHighs.isEmpty() && now - recentHighs.element().expiresNanos() >= 0)
            overdueIndex = recentHighs.remove().index();
        Mark mark = new Mark(now + LEASE_NANOS, highestApplied);
        recentHighs.add(mark);
        Holder holder = holder(id, now);
        long following = voters.stream()
                .filter(voter -> now - holder(voter, now).followedNanos < LEASE_NANOS)
                .count();
        Lease.Builder lease = Lease.newBuilder().setLeaderNanos(now);
        if (holder.latestIndex < overdueIndex || following < Quorum.majority(voters.size())) return lease.build();
        holder.leases.add(mark);
        return lease.setGranted(true).setRequiredIndex(highestApplied).build();
    }

    /** The node's process has ended, so it serves nothing. */
    void release(String id) {
        holders.remove(id);
    }

    /** Every node that is in sync, now or later, has applied this index. */
    long everywhereIndex(long now) {
        long index = highestApplied;
        for (Holder holder : holders.values()) {
            while (!holder.leases.isEmpty() && now - holder.leases.element().expiresNanos() >= 0)
                holder.leases.remove();
            if (!holder.leases.isEmpty())
                index = Math.min(
                        index,
                        Math.max(holder.appliedIndex, holder.leases.element().index()));
        }
        return index;
    }

    /** Whether the node keeps up with the log and its disk works. */
    boolean isFit(String id, long now) {
        Holder holder = holders.get(id);
        return holder != null
                && now - holder.heardNanos < LEASE_NANOS
                && holder.canLead
                && overdueIndex > 0
                && holder.latestIndex >= overdueIndex;
    }
}
