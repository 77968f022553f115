package dev.muster.consensus.group;

import com.google.protobuf.ByteString;
import dev.muster.consensus.core.Quorum;
import dev.muster.consensus.core.Supervisor;
import dev.muster.consensus.proto.Lease;
import dev.muster.consensus.proto.Members;
import dev.muster.consensus.proto.Report;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The leader's side of {@link InSync}: answers from the {@link Leases} of the present epoch. Any thread; never blocks. */
final class LeaseKeeper {
    private final View view;
    private final String self;
    private final LongSupplier appliedIndex;

    // Guarded by this. Futures are completed outside the lock.
    private final NavigableMap<Long, CompletableFuture<ByteString>> waiting = new TreeMap<>();
    private final Set<String> dead = new HashSet<>();
    private @Nullable Leases leases;
    private long epoch;

    LeaseKeeper(Network network, View view, LongSupplier appliedIndex) {
        this.appliedIndex = appliedIndex;
        this.view = view;
        self = network.self();
        network.onRequest(Channel.RENEW_LEASE, Report.parser(), this::renew);
        network.onMessage(Channel.APPLIED, Report.parser(), (from, report) -> {
            take(from, report);
            answerWaiting();
        });
        network.onRequest(Channel.AWAIT_EVERYWHERE, Report.parser(), (from, report) -> {
            CompletableFuture<ByteString> reply = enqueue(from, report);
            answerWaiting();
            return reply;
        });
    }

    /** Null unless this node leads. */
    private synchronized @Nullable Leases current() {
        Supervisor.Leadership now = view.leadership();
        if (!self.equals(now.leader())) return null;
        if (leases == null || epoch != now.epoch()) {
            epoch = now.epoch();
            Set<String> members = Quorum.everyone(view.members());
            dead.retainAll(members);
            members.removeAll(dead);
            leases = new Leases(members, appliedIndex.getAsLong(), System.nanoTime());
        }
        return leases;
    }

    private synchronized @Nullable Leases take(String from, Report report) {
        Leases current = current();
        if (current == null || report.getEpoch() != epoch) return null;
        current.applied(from, report, System.nanoTime());
        return current;
    }

    private synchronized CompletableFuture<ByteString> renew(String from, Report report) {
        Leases current = take(from, report);
        Members members = view.members();
        Lease lease = current == null || !Quorum.everyone(members).contains(from)
                ? Lease.getDefaultInstance()
                : current.grant(from, members.getVotersList(), System.nanoTime());
        return CompletableFuture.completedFuture(lease.toByteString());
    }

    private synchronized CompletableFuture<ByteString> enqueue(String from, Report report) {
        if (take(from, report) == null) return Network.failure("this node does not lead that epoch");
        return waiting.computeIfAbsent(report.getAppliedIndex(), unused -> new CompletableFuture<>());
    }

    void answerWaiting() {
        List<CompletableFuture<ByteString>> ready;
        Leases current;
        synchronized (this) {
            current = current();
            var answered =
                    current == null ? waiting : waiting.headMap(current.everywhereIndex(System.nanoTime()), true);
            ready = List.copyOf(answered.values());
            answered.clear();
        }
        for (CompletableFuture<ByteString> reply : ready) {
            if (current != null) reply.complete(ByteString.EMPTY);
            else reply.completeExceptionally(new IOException("this node leads no more"));
        }
    }

    void setDead(String id, boolean isDead) {
        synchronized (this) {
            if (isDead) dead.add(id);
            else dead.remove(id);
            if (isDead && leases != null) leases.release(id);
        }
        answerWaiting();
    }

    synchronized boolean isFit(String id) {
        Leases current = current();
        return current != null && current.isFit(id, System.nanoTime());
    }
}
