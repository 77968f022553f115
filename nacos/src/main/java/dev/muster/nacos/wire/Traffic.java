package dev.muster.nacos.wire;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Counts the requests that have been answered. Any thread. */
public final class Traffic {
    private final Map<String, Operation> operations = new ConcurrentHashMap<>();

    /** The counters of one route or request type. Look them up once, not for each request. */
    public static final class Operation {
        private final LongAdder requests = new LongAdder();
        private final LongAdder refusals = new LongAdder();
        private final LongAdder nanos = new LongAdder();

        public void finished(long startedNanos, int status) {
            requests.increment();
            nanos.add(System.nanoTime() - startedNanos);
            if (status != 200) refusals.increment();
        }
    }

    /** The name is never a client's text, so that their number is bounded. */
    public Operation operation(String name) {
        return operations.computeIfAbsent(name, same -> new Operation());
    }
}
