package dev.muster.consensus;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * State that changes only by commands from the log. The log calls one method at a time, from a thread of its own.
 *
 * @param <R> what a command's proposer is told
 */
public interface StateMachine<R> {
    /** Names this machine in stored entries and snapshots, so it never changes. Ids below 10 are the log's own. */
    int id();

    /**
     * The first format of the log that has this command. The log refuses to take it until every member reads that format,
     * so that an upgrade can go one node at a time. Any thread.
     */
    default int format(ByteString command) {
        return 1;
    }

    /**
     * Reads no clock, network or database, so that every replica reaches the same state and result. A refusal is a
     * result; an exception halts the log.
     */
    R apply(ByteString command, Stamp stamp) throws IOException;

    /** Takes constant time: the image is written later, on another thread, while commands go on applying. */
    Image capture();

    /** Replaces the whole state with what an {@link Image} wrote. The stream ends where the image did. */
    void restore(InputStream image) throws IOException;

    /**
     * Follows {@link #restore} when the image came from a backup, with the same time on every replica. Clients may have seen
     * later states, so counters that they compare must jump ahead.
     */
    default void restoredFromBackup(long timeMs) {}

    /** The state at one point in the log. */
    interface Image {
        void writeTo(OutputStream out) throws IOException;
    }
}
