package dev.muster.consensus.core;

import com.google.protobuf.ByteString;
import dev.muster.consensus.proto.Members;
import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A consensus protocol at work on a node's storage. It feeds what it commits to the {@link Replica}. */
public interface Engine {
    /** Any thread; never blocks. Calls {@code rejected} only if the batch certainly did not enter the log. */
    void append(ByteString batch, Consumer<Rejection> rejected);

    /** Any thread; never blocks. On the leader, the last entry that any node may know to be committed. */
    long commitIndex();

    /** Any thread; never blocks. Unlike the replica's index, it also counts the entries that hold no batch. */
    long appliedIndex();

    /** May block. The latest members that the leader has logged. */
    Members members();

    /**
     * On the leader; blocks until the change is committed. A learner that is to vote may be no member for a moment.
     *
     * @throws IOException if the change failed or its fate is unknown
     */
    void changeMembers(List<String> voters, List<String> learners) throws IOException;

    /** On the leader; may block, but does not wait for the election. */
    void transferLeadership(String voter) throws IOException;

    /**
     * A node's process has ended. If it led, the voters that are up need not wait out the timeout, and the call may block for
     * some seconds or until the cluster is {@code over} it.
     */
    void nodeDied(String id, List<String> votersUp, BooleanSupplier over);

    /** Blocks until it has stopped using the storage and the replica. */
    void stop();

    /** Called on the engine's threads, which must not be blocked. */
    interface Events {
        /** Null while there is none. A node hears of itself once it has applied all that earlier leaders committed. */
        void leaderChanged(@Nullable String leader, long epoch);

        /** {@link #appliedIndex} has risen. */
        void applied();

        /** The engine is of no more use. */
        void failed(Throwable cause);
    }

    interface Factory {
        /** Blocks. The replica has applied all that the storage shows to be committed. */
        Engine start(Events events) throws IOException;
    }
}
