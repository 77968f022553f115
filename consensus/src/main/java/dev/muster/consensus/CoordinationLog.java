package dev.muster.consensus;

import com.google.protobuf.ByteString;
import dev.muster.cluster.NodeId;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What leases, sessions and linearizable reads need of the log. Any thread; never blocks. */
public interface CoordinationLog extends ReplicatedLog {
    /**
     * Who leads, as far as this node knows.
     *
     * @param leader absent if there is none, or it is out of reach
     * @param leading whether it is this node, which has then applied all that earlier leaders committed
     */
    record Leadership(@Nullable NodeId leader, long epoch, boolean leading) {}

    /** Runs on an event loop of the node that leads in the epoch. */
    interface LeaderDuty {
        /** A failure reaches the asking node as an exception with the same message. */
        CompletableFuture<ByteString> answer(long epoch, ByteString question);
    }

    /**
     * Completes once this node's machines show every command that was acknowledged, on any node, before the call; with the
     * number of commands applied. Concurrent calls share one exchange and one future. Refused when there is no majority.
     * It completes normally and within a bounded time, on a thread that must not be blocked.
     */
    CompletableFuture<Outcome<Long>> catchUp();

    Leadership leadership();

    /** The listener runs after each change, on a thread that must not be blocked; it may also run when nothing has changed. */
    void onLeadershipChange(Runnable listener);

    /**
     * As {@link #propose}, but the command is refused unless the leader of that epoch logs it. So a decision that a leader
     * takes by its own clock, such as an expiry, is void once another has taken over.
     */
    <R> CompletableFuture<Outcome<R>> proposeInEpoch(StateMachine<R> machine, ByteString command, long epoch);

    /** Takes the questions about a machine whenever this node leads. Call it once for each machine. */
    void serveAsLeader(StateMachine<?> machine, LeaderDuty duty);

    /**
     * Asks the node that is believed to lead, once, for what is not worth logging, such as renewing a lease. It fails within
     * 2 s if that node is silent or no longer leads. A deposed leader may answer: follow with {@link #catchUp} and compare
     * epochs where that matters.
     */
    CompletableFuture<ByteString> askLeader(StateMachine<?> machine, ByteString question);
}
