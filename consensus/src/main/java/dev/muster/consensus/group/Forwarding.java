package dev.muster.consensus.group;

import com.google.protobuf.ByteString;
import dev.muster.consensus.core.DiskReserve;
import dev.muster.consensus.core.Engine;
import dev.muster.consensus.core.Rejection;
import dev.muster.consensus.core.Supervisor;
import dev.muster.consensus.proto.Batch;
import dev.muster.consensus.proto.Forward;
import dev.muster.consensus.proto.ForwardRejected;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes batches to the leader's log. Success is not reported: the proposer sees its batch when it applies. Any thread;
 * never blocks.
 */
public final class Forwarding {
    private record Attempt(long number, Consumer<Rejection> rejected) {}

    private final Network network;
    private final Supervisor supervisor;
    private final DiskReserve reserve;
    /** Begins at random, so that an answer to an earlier run matches nothing. */
    private final AtomicLong attempts;
    /** Only the latest is remembered. An earlier one stays open, which errs toward "unknown". */
    private final AtomicReference<@Nullable Attempt> latest = new AtomicReference<>();

    public Forwarding(Network network, Supervisor supervisor, DiskReserve reserve) {
        this.network = network;
        this.supervisor = supervisor;
        this.reserve = reserve;
        attempts = new AtomicLong(network.runId());
        network.onMessage(Channel.FORWARD, Forward.parser(), this::received);
        network.onMessage(Channel.FORWARD_REJECTED, ForwardRejected.parser(), (from, answer) -> rejected(answer));
    }

    /** See {@link Proposer.Route}. */
    public void send(Batch batch, Consumer<Rejection> rejected) {
        String leader = supervisor.leadership().leader();
        if (leader == null) {
            rejected.accept(new Rejection("no leader has been elected", true));
        } else if (leader.equals(network.self())) {
            append(batch.toByteString(), rejected);
        } else {
            Attempt attempt = new Attempt(attempts.incrementAndGet(), rejected);
            latest.set(attempt);
            Forward forward = Forward.newBuilder()
                    .setAttempt(attempt.number())
                    .setBatch(batch.toByteString())
                    .build();
            if (!network.send(leader, Channel.FORWARD, forward)) {
                rejected.accept(new Rejection("the leader cannot be reached from this node", true));
            }
        }
    }

    private void received(String origin, Forward forward) {
        append(
                forward.getBatch(),
                rejection -> network.send(
                        origin,
                        Channel.FORWARD_REJECTED,
                        ForwardRejected.newBuilder()
                                .setAttempt(forward.getAttempt())
                                .setReason(rejection.reason())
                                .setPassing(rejection.passing())
                                .build()));
    }

    private void rejected(ForwardRejected answer) {
        Attempt attempt = latest.get();
        if (attempt != null && attempt.number() == answer.getAttempt() && latest.compareAndSet(attempt, null)) {
            attempt.rejected().accept(new Rejection(answer.getReason(), answer.getPassing()));
        }
    }

    private void append(ByteString batch, Consumer<Rejection> rejected) {
        Engine engine = supervisor.engine();
        if (engine == null) {
            rejected.accept(new Rejection("the leader's log is restarting", true));
            return;
        }
        // Joined protobuf messages read as one, so the time is added without parsing the batch.
        ByteString entry = batch.concat(
                Batch.newBuilder().setTimeMs(System.currentTimeMillis()).build().toByteString());
        reserve.admit(entry.size(), () -> engine.append(entry, rejected), rejected);
    }
}
