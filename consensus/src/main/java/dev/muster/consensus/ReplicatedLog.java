package dev.muster.consensus;

import com.google.protobuf.ByteString;
import java.util.concurrent.CompletableFuture;

/** Orders commands, makes them durable, and applies them to the state machines of every node. */
public interface ReplicatedLog {
    /**
     * Any thread; never blocks. The future always completes normally and within a bounded time, on a thread of the log
     * that must not be blocked. {@link Outcome.Applied} means that a majority has synced the command and that this
     * node's {@code machine} shows it. Commands that one thread proposes apply in that order.
     */
    <R> CompletableFuture<Outcome<R>> propose(StateMachine<R> machine, ByteString command);
}
