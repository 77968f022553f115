package dev.muster.bench.measure;

import dev.muster.bench.servers.Deployment;
import java.util.ArrayList;
import java.util.List;

/** Reads the servers' CPU time against the successes of a closed-loop load. */
public final class Meter {
    private final Deployment servers;
    private final Timing timing;
    private final Tally tally = new Tally();
    private boolean warmedBefore;
    private boolean flat = true;
    private boolean warm = true;
    private Reading reading = new Reading(Double.NaN, Double.NaN, 0);

    private record Reading(double cpuMicros, double perSecond, double compilerPercent) {
        /** A cost can stand still for many seconds while the compiler works through its queue. */
        boolean compiling() {
            return compilerPercent > 5;
        }
    }

    private interface Span {
        void pass() throws Exception;
    }

    public Meter(Deployment servers, Timing timing) {
        this.servers = servers;
        this.timing = timing;
        warmedBefore = !timing.first();
    }

    /** Where the load counts its replies. Failures count from the start of the warm-up. */
    public Tally tally() {
        return tally;
    }

    /** Repeats the step on that many threads for a warm-up and a measurement. */
    public void measure(int threads, Workers.Task<?> step) throws Exception {
        var load = new Workers(threads, step);
        try (load) {
            measure();
        }
    }

    /** A warm-up and a measurement, of a load that keeps itself going. */
    void measure() throws Exception {
        warmUp();
        keep(read(timing.measureSeconds()));
    }

    /** Measures a whole number of steps, on this thread. A step that takes a second would blur a fixed time. */
    void measureWhole(Workers.Task<?> step) throws Exception {
        long end = System.nanoTime() + timing.measureSeconds() * 1_000_000_000L;
        keep(read(() -> {
            do {
                step.run(0);
            } while (System.nanoTime() - end < 0);
        }));
    }

    /** Repeats the step on that many threads for a warm-up only. */
    public void warm(int threads, Workers.Task<?> step) throws Exception {
        var load = new Workers(threads, step);
        try (load) {
            warmUp();
        }
    }

    public Sample cpu() {
        return sample(reading.cpuMicros(), reading.perSecond());
    }

    public Sample throughput() {
        return sample(reading.perSecond(), reading.cpuMicros());
    }

    public Sample p99(double... millis) {
        return sample(Stats.percentile(99, millis), Stats.median(millis));
    }

    public Sample sample(double value) {
        return sample(value, Double.NaN);
    }

    private Sample sample(double value, double beside) {
        return new Sample(value, beside, tally.failures(), flat && warm);
    }

    private void keep(Reading taken) {
        reading = taken;
        warm &= !taken.compiling();
        System.err.println(
                "  the compiler's share of the server's CPU: " + Unit.PERCENT.format(taken.compilerPercent()));
    }

    private void warmUp() throws Exception {
        if (warmedBefore) {
            // A thaw or another load takes rare branches, for which the JVM throws compiled code away.
            int secondsLeft = timing.warmCapSeconds() / 10;
            do {
                warm = !read(1).compiling();
            } while (!warm && --secondsLeft > 0);
            return;
        }
        warmedBefore = true;
        // A slow drift shows only over long readings, so a higher cap also buys a stricter test.
        double seconds = Math.max(1, timing.warmCapSeconds() / 15.0);
        List<Double> costs = new ArrayList<>();
        do {
            Reading last = read(seconds);
            costs.add(last.cpuMicros());
            flat = Stats.flat(costs);
            warm = !last.compiling();
        } while (!(flat && warm) && costs.size() < Math.round(timing.warmCapSeconds() / seconds));
        System.err.println(
                "  warm-up: " + costs.stream().map(Unit.MICROS::format).toList());
    }

    private Reading read(double seconds) throws Exception {
        return read(() -> Thread.sleep(Math.round(seconds * 1000)));
    }

    private Reading read(Span span) throws Exception {
        long compiler = servers.compilerNanos();
        long cpu = servers.cpuNanos();
        long done = tally.successes();
        long start = System.nanoTime();
        span.pass();
        double cpuMicros = (servers.cpuNanos() - cpu) / 1e3;
        double operations = (double) (tally.successes() - done);
        double perSecond = operations * 1e9 / (System.nanoTime() - start);
        double compilerMicros = (servers.compilerNanos() - compiler) / 1e3;
        return new Reading(cpuMicros / operations, perSecond, 100 * compilerMicros / cpuMicros);
    }
}
