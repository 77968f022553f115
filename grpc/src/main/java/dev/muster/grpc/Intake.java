package dev.muster.grpc;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.util.concurrent.atomic.AtomicLong;

/** Bounds the memory of requests that have not arrived whole: each one, and all of them together. Any thread. */
public final class Intake {
    /** On any port. Room for the largest config even if every byte of it is percent-encoded. */
    public static final int MAX_MESSAGE_BYTES = 32 * 1024 * 1024;

    /** Ordinary requests are below this. They have room of their own, and go on while large ones use up the rest. */
    private static final int SMALL_BYTES = 64 * 1024;

    private final int maxBytes;
    private final long largeRoomBytes;
    private final AtomicLong heldBytes = new AtomicLong();

    /** One request is too large, as against all of them together. */
    public static final class TooLargeException extends StatusException {
        private static final long serialVersionUID = 1;

        private TooLargeException(int maxBytes) {
            super(Status.RESOURCE_EXHAUSTED, "the request has more than " + maxBytes + " bytes, which is the limit");
        }
    }

    public Intake(long largeRoomBytes) {
        this(MAX_MESSAGE_BYTES, largeRoomBytes);
    }

    /** Small requests may take half as much again as {@code largeRoomBytes}. */
    public Intake(int maxBytes, long largeRoomBytes) {
        this.maxBytes = maxBytes;
        this.largeRoomBytes = largeRoomBytes;
    }

    /** Throws a {@link StatusException} for a declared size that is too large. */
    public void checkSize(long bytes) {
        if (bytes > maxBytes) throw new TooLargeException(maxBytes);
    }

    /** For a whole request that has to wait. Returns what gives the room back, or throws a {@link StatusException}. */
    public Runnable hold(long bytes) {
        Runnable release = () -> heldBytes.addAndGet(-bytes);
        if (heldBytes.addAndGet(bytes) <= largeRoomBytes) return release;
        release.run();
        throw full();
    }

    private static StatusException full() {
        return Status.RESOURCE_EXHAUSTED.because("too many requests are arriving at once; try again");
    }

    public Pending open() {
        return new Pending();
    }

    /** The bytes of one request so far. One thread. Whoever gives it up must call {@link #take}. */
    public final class Pending {
        private ByteString bytes = ByteString.EMPTY;

        public void add(byte[] chunk) {
            add(chunk, false);
        }

        /**
         * Throws a {@link StatusException} if there is no room.
         *
         * @param last the request is about to be taken. A small one then needs no room, so senders that stall cannot stop it
         */
        public void add(byte[] chunk, boolean last) {
            long size = (long) bytes.size() + chunk.length;
            checkSize(size);
            bytes = bytes.concat(UnsafeByteOperations.unsafeWrap(chunk));
            long room = size <= SMALL_BYTES ? largeRoomBytes + largeRoomBytes / 2 : largeRoomBytes;
            if (heldBytes.addAndGet(chunk.length) > room && !(last && size <= SMALL_BYTES)) throw full();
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
