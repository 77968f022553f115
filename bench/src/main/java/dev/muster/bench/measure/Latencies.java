package dev.muster.bench.measure;

import java.util.stream.LongStream;

/** The latest times that a load has taken, so that those of its warm-up can be left out afterwards. One thread at a time. */
final class Latencies {
    private static final int KEPT = 1 << 20;

    private final long[] nanos = new long[KEPT];
    private long count;

    void add(long startNanos) {
        nanos[(int) (count++ % KEPT)] = System.nanoTime() - startNanos;
    }

    /** In milliseconds; that many at most. */
    double[] last(double wanted) {
        return LongStream.range(count - Math.min(Math.round(wanted), Math.min(count, KEPT)), count)
                .mapToDouble(number -> nanos[(int) (number % KEPT)] / 1e6)
                .toArray();
    }
}
