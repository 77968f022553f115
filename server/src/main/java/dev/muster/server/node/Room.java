package dev.muster.server.node;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;

/**
 * The part of the heap that all kinds of data share. Each kind has a quota, but the quotas together exceed the heap, so
 * that a node which serves only one kind can give it much. Any thread; never blocks.
 */
final class Room {
    private static final int PERCENT_OF_HEAP = 70;

    private final long sharedBytes;
    /** What a kind has however much the others take, so that one which holds little goes on working. */
    private final long leastBytes;

    private final List<Share> shares = new CopyOnWriteArrayList<>();

    Room(long heapBytes) {
        sharedBytes = heapBytes / 100 * PERCENT_OF_HEAP;
        leastBytes = heapBytes / 100;
    }

    /** A quota that was set above the shared room enlarges it for that kind. */
    Share share(long quotaBytes) {
        Share share = new Share(quotaBytes);
        shares.add(share);
        return share;
    }

    /** For what no write is refused for. */
    void count(LongSupplier usedBytes) {
        share(0).count(usedBytes);
    }

    /** Supplies what one kind may take now: its quota, or what the other kinds leave if that is less, but never nothing. */
    final class Share implements LongSupplier {
        private final long quotaBytes;
        private volatile LongSupplier used = () -> 0;

        private Share(long quotaBytes) {
            this.quotaBytes = quotaBytes;
        }

        /** It is asked at each write of another kind, on any thread, so it must take no lock. */
        void count(LongSupplier usedBytes) {
            used = usedBytes;
        }

        @Override
        public long getAsLong() {
            return Math.min(quotaBytes, Math.max(leftByOthers(), leastBytes));
        }

        /** What no kind takes. It is zero in a full room, whatever this kind may still have. */
        long freeBytes() {
            return Math.max(0, leftByOthers() - used.getAsLong());
        }

        private long leftByOthers() {
            long left = Math.max(sharedBytes, quotaBytes);
            for (Share other : shares) {
                if (other != this) left -= other.used.getAsLong();
            }
            return left;
        }
    }
}
