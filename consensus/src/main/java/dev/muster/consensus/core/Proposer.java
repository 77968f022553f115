package dev.muster.consensus.core;

import com.google.protobuf.ByteString;
import dev.muster.consensus.LogOptions;
import dev.muster.consensus.Outcome;
import dev.muster.consensus.StateMachine;
import dev.muster.consensus.proto.Batch;
import dev.muster.consensus.proto.Command;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gathers this node's commands into batches and sees each to an outcome. One batch is under way at a time: a lone
 * command leaves at once, and those that arrive meanwhile share the next entry and sync. That also keeps them in order
 * when a batch has to be sent again. Any thread; never blocks.
 */
public final class Proposer {
    private static final int BATCH_BYTES = 512 << 10;
    /** The memory that a waiting command takes besides its bytes. */
    private static final int PROPOSAL_OVERHEAD_BYTES = 128;
    /** Covers a batch that was lost on its way with no change of leader. */
    private static final long RESEND_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** Takes a batch toward the leader's log. Never blocks. */
    public interface Route {
        /** Calls {@code rejected} at most once, on any thread, and only if this attempt put nothing in any log. */
        void send(Batch batch, Consumer<Rejection> rejected);
    }

    private record Proposal(
            Command command, boolean everywhere, long deadlineNanos, CompletableFuture<Outcome<Object>> outcome) {
        long bytes() {
            return command.getBody().size() + (long) PROPOSAL_OVERHEAD_BYTES;
        }
    }

    private static final class Flight {
        final Batch batch;
        final List<Proposal> proposals;
        /** Attempts that may have reached a log. */
        int openAttempts;

        long resendNanos;
        String delay;

        Flight(Batch batch, List<Proposal> proposals, String delay) {
            this.batch = batch;
            this.proposals = proposals;
            this.delay = delay;
        }
    }

    private final long run;
    private final Applier applier;
    private final LogOptions options;
    private final String timedOut;
    private final Route route;
    private final Pacer pacer;

    // Guarded by this. Futures are completed, and the route is called, outside the lock.
    private final Deque<Proposal> waiting = new ArrayDeque<>();
    private long pendingBytes;
    private long sequence;
    private @Nullable Flight flight;
    private @Nullable String closed;

    public Proposer(long run, Applier applier, LogOptions options, Pacer pacer, Route route) {
        this.pacer = pacer;
        this.run = run;
        this.applier = applier;
        this.options = options;
        this.route = route;
        timedOut = "the log did not commit it within " + options.writeTimeout().toMillis() + " ms";
    }

    public <R> CompletableFuture<Outcome<R>> propose(StateMachine<R> machine, ByteString body, boolean everywhere) {
        return propose(machine, body, everywhere, 0);
    }

    /** The command counts only in that epoch, or in any if it is zero. */
    @SuppressWarnings("unchecked") // the result comes from this machine's apply
    public <R> CompletableFuture<Outcome<R>> propose(
            StateMachine<R> machine, ByteString body, boolean everywhere, long epoch) {
        if (!applier.runs(machine)) throw new IllegalArgumentException("the log does not run " + machine);
        Proposal proposal = new Proposal(
                Command.newBuilder()
                        .setMachine(machine.id())
                        .setBody(body)
                        .setEpoch(epoch)
                        .build(),
                everywhere,
                System.nanoTime() + options.writeTimeout().toNanos(),
                new CompletableFuture<>());
        String refusal = enqueue(proposal);
        if (refusal != null) return CompletableFuture.completedFuture(new Outcome.Refused<>(refusal));
        sendNext();
        return (CompletableFuture<Outcome<R>>) (CompletableFuture<?>) proposal.outcome();
    }

    private synchronized @Nullable String enqueue(Proposal proposal) {
        int size = proposal.command().getBody().size();
        if (closed != null) return closed;
        if (size > LogOptions.MAX_COMMAND_BYTES) {
            return "the write has " + size + " bytes, and the limit is " + LogOptions.MAX_COMMAND_BYTES;
        }
        if (pendingBytes > 0 && pendingBytes + proposal.bytes() > options.maxPendingBytes()) {
            return "too many writes are waiting (the limit is " + options.maxPendingBytes() + " bytes); try again";
        }
        pendingBytes += proposal.bytes();
        waiting.add(proposal);
        return null;
    }

    private void sendNext() {
        Flight next;
        synchronized (this) {
            if (flight != null || waiting.isEmpty()) return;
            if (pendingBytes < BATCH_BYTES && pacer.holds(waiting.size(), this::sendNext)) return;
            pacer.sent();
            Batch.Builder batch = Batch.newBuilder()
                    .setVersion(Applier.BATCH_VERSION)
                    .setRun(run)
                    .setSequence(++sequence);
            List<Proposal> proposals = new ArrayList<>();
            long bytes = 0;
            while (!waiting.isEmpty()
                    && (bytes == 0 || bytes + waiting.element().bytes() <= BATCH_BYTES)) {
                Proposal proposal = waiting.remove();
                bytes += proposal.bytes();
                proposals.add(proposal);
                batch.addCommands(proposal.command());
                if (proposal.everywhere()) batch.setEverywhere(true);
            }
            next = new Flight(batch.build(), proposals, timedOut);
            flight = next;
            beginAttempt(next);
        }
        send(next);
    }

    private static void beginAttempt(Flight attempted) {
        attempted.openAttempts++;
        attempted.resendNanos = System.nanoTime() + RESEND_NANOS;
    }

    private void send(Flight sent) {
        route.send(sent.batch, rejection -> rejected(sent, rejection));
    }

    private void rejected(Flight rejected, Rejection rejection) {
        synchronized (this) {
            rejected.openAttempts--;
            rejected.delay = rejection.reason();
            if (rejection.passing()) {
                rejected.resendNanos = System.nanoTime();
                return;
            }
        }
        abandon(rejected, rejection.reason());
    }

    /** Sends the batch under way again, as is needed when the leader changes. A second copy is never applied. */
    public void resend() {
        Flight again;
        synchronized (this) {
            again = flight;
            if (again == null) return;
            beginAttempt(again);
        }
        send(again);
    }

    /** Called for every committed batch, with null results if it was skipped as a repeat. */
    public void applied(Batch batch, @Nullable List<Object> results) {
        if (batch.getRun() != run) return;
        Flight landed;
        synchronized (this) {
            landed = flight;
            if (landed == null || landed.batch.getSequence() != batch.getSequence()) return;
            release(landed);
            pacer.landed(landed.proposals.size() + waiting.size());
        }
        sendNext();
        for (int i = 0; i < landed.proposals.size(); i++) {
            landed.proposals
                    .get(i)
                    .outcome()
                    .complete(
                            results == null
                                    ? new Outcome.Unknown<>("this node caught up from a snapshot and missed the result")
                                    : outcomeOf(results.get(i)));
        }
    }

    private static Outcome<Object> outcomeOf(Object result) {
        return result == Applier.VOID ? new Outcome.Refused<>("the leader has changed") : new Outcome.Applied<>(result);
    }

    private void release(Flight ended) {
        flight = null;
        for (Proposal proposal : ended.proposals) pendingBytes -= proposal.bytes();
    }

    private void abandon(Flight abandoned, String reason) {
        Outcome<Object> outcome;
        synchronized (this) {
            if (flight != abandoned) return;
            release(abandoned);
            outcome = abandoned.openAttempts > 0 ? new Outcome.Unknown<>(reason) : new Outcome.Refused<>(reason);
        }
        for (Proposal proposal : abandoned.proposals) proposal.outcome().complete(outcome);
        sendNext();
    }

    /** Enforces deadlines and retries. */
    public void tick() {
        long now = System.nanoTime();
        Flight current;
        String delay;
        boolean resendIsDue;
        synchronized (this) {
            current = flight;
            if (current == null) return;
            delay = current.delay;
            resendIsDue = now - current.resendNanos >= 0;
        }
        refuseWaiting(proposal -> now - proposal.deadlineNanos() >= 0, delay);
        if (now - current.proposals.get(0).deadlineNanos() >= 0) abandon(current, delay);
        else if (resendIsDue) resend();
    }

    /** Gives every pending command its outcome now. */
    public void failAll(String reason) {
        refuseWaiting(proposal -> true, reason);
        Flight current;
        synchronized (this) {
            current = flight;
        }
        if (current != null) abandon(current, reason);
    }

    private void refuseWaiting(Predicate<Proposal> oldestIsRefused, String reason) {
        List<Proposal> refused = new ArrayList<>();
        synchronized (this) {
            while (!waiting.isEmpty() && oldestIsRefused.test(waiting.element())) {
                pendingBytes -= waiting.element().bytes();
                refused.add(waiting.remove());
            }
        }
        for (Proposal proposal : refused) proposal.outcome().complete(new Outcome.Refused<>(reason));
    }

    /** Refuses new commands for good, and lets those that are pending finish. The future completes when they have. */
    public synchronized CompletableFuture<?> close(String reason) {
        closed = reason;
        if (!waiting.isEmpty()) return waiting.getLast().outcome();
        if (flight != null)
            return flight.proposals.get(flight.proposals.size() - 1).outcome();
        return CompletableFuture.completedFuture(null);
    }
}
