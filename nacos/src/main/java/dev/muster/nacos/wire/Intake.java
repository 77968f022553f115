package dev.muster.nacos.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.util.concurrent.atomic.AtomicLong;

/** Bounds the memory of requests that have not arrived whole: each one, and all of them together. Any thread. */
public final class Intake {
    /** Room for the largest config even if every byte of it is percent-encoded. */
    public static final int MAX_MESSAGE_BYTES = 32 * 1024 * 1024;

    /** Ordinary requests are below this. They have room of their own, and go on while large ones use up the rest. */
    private static final int SMALL_BYTES = 64 * 1024;

    private final long largeRoomBytes;
    private final AtomicLong heldBytes = new AtomicLong();

    /** Small requests may take half as much again. */
    public Intake(long largeRoomBytes) {
        this.largeRoomBytes = largeRoomBytes;
    }

    /** Throws a {@link Refusal} for a declared size that is too large. */
    public static void checkSize(long bytes) {
        if (bytes > MAX_MESSAGE_BYTES) {
            throw Fault.TOO_LARGE.because(
                    "the request has more than " + MAX_MESSAGE_BYTES + " bytes, which is the limit");
        }
    }

    public Pending open() {
        return new Pending();
    }

    /** The bytes of one request so far. One thread. Whoever gives it up must call {@link #take}. */
    public final class Pending {
        private ByteString bytes = ByteString.EMPTY;

        /** Throws a {@link Refusal} if there is no room. */
        public void add(byte[] chunk) {
            long size = (long) bytes.size() + chunk.length;
            checkSize(size);
            bytes = bytes.concat(UnsafeByteOperations.unsafeWrap(chunk));
            long room = size <= SMALL_BYTES ? largeRoomBytes + largeRoomBytes / 2 : largeRoomBytes;
            if (heldBytes.addAndGet(chunk.length) > room)
                throw Fault.UNAVAILABLE.because("too many requests are arriving at once; try again");
        }

        public int size() {
            return bytes.size();
        }

        /** Returns what has arrived, and starts afresh. */
        public ByteString take() {
            ByteString taken = bytes;
            bytes = ByteString.EMPTY;
            if (!taken.isEmpty()) heldBytes.addAndGet(-taken.size());
            return taken;
        }
    }
}
