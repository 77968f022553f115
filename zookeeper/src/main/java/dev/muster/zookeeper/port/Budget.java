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
        long before = used.getAndAdd(bytes);
        if (before == 0 || before + bytes <= limit) return true;
        give(bytes);
        return false;
    }

    void give(long bytes) {
        used.addAndGet(-bytes);
    }
}
