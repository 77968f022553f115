package dev.muster.zookeeper.port;

import java.util.concurrent.atomic.AtomicLong;

/** Memory that all connections share for one purpose. Any thread. */
final class Budget {
    private final long limit;
    private final AtomicLong used = new AtomicLong();

    Budget(long limit) {
        this.limit = limit;
    }

    long limit() {
        return limit;
    }

    /** Never refuses while nothing is taken, so that any one piece gets its turn. */
    boolean tryTake(long bytes) {
        return tryTake(bytes, 0);
    }

    /** The same, but it leaves that much for those who need it more. */
    boolean tryTake(long bytes, long spared) {
        if (fits(used.getAndAdd(bytes), bytes + spared)) return true;
        give(bytes);
        return false;
    }

    boolean hasRoom(long bytes) {
        return fits(used.get(), bytes);
    }

    private boolean fits(long taken, long bytes) {
        return taken == 0 || taken + bytes <= limit;
    }

    void give(long bytes) {
        used.addAndGet(-bytes);
    }
}
