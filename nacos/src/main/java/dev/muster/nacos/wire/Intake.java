package dev.muster.nacos.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.util.concurrent.atomic.AtomicLong;

/** Bounds the memory of requests that have not arrived whole: each one, and all of them together. Any thread. */
public final class Intake {
    /** Room for the largest config even if every byte of it is percent-encoded. */
    public static final int MAX_MESSAGE_BYTES = 32 * 1024 * 1024;

    /** Ordinary requests are below this, and go on working while large ones use up the shared room. */
    private static final int UNCOUNTED_BYTES = 64 * 1024;

    private final AtomicLong freeBytes;

    public Intake(long sharedBytes) {
        this.freeBytes = new AtomicLong(sharedBytes);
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
        private long counted;

        /** Throws a {@link Refusal} if there is no room. */
        public void add(byte[] chunk) {
            long size = (long) bytes.size() + chunk.length;
            checkSize(size);
            long more = Math.max(0, size - UNCOUNTED_BYTES) - counted;
            counted += more;
            if (more > 0 && freeBytes.addAndGet(-more) < 0) {
                throw Fault.UNAVAILABLE.because("too many large requests are arriving at once; try again");
            }
            bytes = bytes.concat(UnsafeByteOperations.unsafeWrap(chunk));
        }

        public int size() {
            return bytes.size();
        }

        /** Returns what has arrived, and starts afresh. */
        public ByteString take() {
            ByteString taken = bytes;
            bytes = ByteString.EMPTY;
            if (counted > 0) freeBytes.addAndGet(counted);
            counted = 0;
            return taken;
        }
    }
}
