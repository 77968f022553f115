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

    /**
     * As {@link #propose}, but once the command is applied no node serves an older state unless it says that it
     * {@link #isBehind}. A slow or lost node delays the outcome by about half a second (a second, if it was the leader)
     * and then counts as behind. The default suits a log of one node.
     */
    default <R> CompletableFuture<Outcome<R>> proposeEverywhere(StateMachine<R> machine, ByteString command) {
        return propose(machine, command);
    }

    /**
     * Any thread; cheap. Whether this node may lack a command that {@link #proposeEverywhere} has acknowledged. Ask first
     * and read afterwards, or read again after a "no".
     */
    default boolean isBehind() {
        return false;
    }
}
