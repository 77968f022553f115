package dev.muster.fuzz;

import com.google.protobuf.ByteString;
import dev.muster.consensus.CoordinationLog;
import dev.muster.consensus.Outcome;
import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;

/** Applies each command as it is proposed. A command that would halt the real log is logged as an error. */
public final class InstantLog implements CoordinationLog {
    private static final long START_MS = 1_800_000_000_000L;

    private long index;

    @Override
    public synchronized <R> CompletableFuture<Outcome<R>> propose(StateMachine<R> machine, ByteString command) {
        try {
            machine.format(command);
            index++;
            return CompletableFuture.completedFuture(
                    new Outcome.Applied<>(machine.apply(command, new Stamp(index, START_MS + index))));
        } catch (IOException | RuntimeException e) {
            LoggerFactory.getLogger(InstantLog.class).error("The log would halt", e);
            return CompletableFuture.completedFuture(new Outcome.Unknown<>("the log has halted"));
        }
    }

    @Override
    public <R> CompletableFuture<Outcome<R>> proposeInEpoch(StateMachine<R> machine, ByteString command, long epoch) {
        return propose(machine, command);
    }

    @Override
    public synchronized CompletableFuture<Outcome<Long>> catchUp() {
        return CompletableFuture.completedFuture(new Outcome.Applied<>(index));
    }

    @Override
    public Leadership leadership() {
        return new Leadership(null, 1, false);
    }

    @Override
    public void onLeadershipChange(Runnable listener) {}

    @Override
    public void serveAsLeader(StateMachine<?> machine, LeaderDuty duty) {}

    @Override
    public CompletableFuture<ByteString> askLeader(StateMachine<?> machine, ByteString question) {
        return CompletableFuture.failedFuture(new IOException("nobody leads"));
    }
}
