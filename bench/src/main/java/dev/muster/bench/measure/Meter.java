package dev.muster.bench.measure;

import dev.muster.bench.servers.Deployment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads the servers' CPU time against the successes of a closed-loop load. */
public final class Meter {
    private final Deployment servers;
    private final Timing timing;
    private final Tally tally = new Tally();
    private boolean warm = true;
    private Reading reading = new Reading(Double.NaN, Double.NaN, 0);

    private record Reading(double cpuMicros, double perSecond, double compilerPercent) {
        /** A cost can stand still for many seconds while the compiler works through its queue. */
        boolean compiling() {
            return compilerPercent > 5;
        }
    }

    public Meter(Deployment servers, Timing timing) {
        this.servers = servers;
        this.timing = timing;
    }

    /** Where the load counts its replies. Failures count from the start of the warm-up. */
    public Tally tally() {
        return tally;
    }

    /** Repeats the step on that many threads for a warm-up and a measurement. */
    public void measure(int threads, Workers.Task<?> step) throws IOException, InterruptedException {
        var load = new Workers(threads, step);
        try (load) {
            warmUp();
            reading = read(timing.measureSeconds());
        }
        warm &= !reading.compiling();
        System.err.println(
                "  the compiler's share of the server's CPU: " + Unit.PERCENT.format(reading.compilerPercent()));
    }

    /** Repeats the step on that many threads for a warm-up only. */
    public void warm(int threads, Workers.Task<?> step) throws IOException, InterruptedException {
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

    public Sample sample(double value, double beside) {
        return new Sample(value, beside, tally.failures(), warm);
    }

    private void warmUp() throws IOException, InterruptedException {
        if (!timing.first()) {
            // A thaw or another load takes rare branches, for which the JVM throws compiled code away.
            int secondsLeft = timing.warmCapSeconds() / 3;
            while (read(1).compiling() && secondsLeft > 1) secondsLeft--;
            return;
        }
        // A slow drift shows only over long readings, so a higher cap also buys a stricter test.
        double seconds = Math.max(1, timing.warmCapSeconds() / 15.0);
        List<Double> costs = new ArrayList<>();
        do {
            Reading last = read(seconds);
            costs.add(last.cpuMicros());
            warm = Stats.flat(costs) && !last.compiling();
        } while (!warm && costs.size() < Math.round(timing.warmCapSeconds() / seconds));
        System.err.println(
                "  warm-up: " + costs.stream().map(Unit.MICROS::format).toList());
    }

    private Reading read(double seconds) throws IOException, InterruptedException {
        long compiler = servers.compilerNanos();
        long cpu = servers.cpuNanos();
        long done = tally.successes();
        long start = System.nanoTime();
        Thread.sleep(Math.round(seconds * 1000));
        double cpuMicros = (servers.cpuNanos() - cpu) / 1e3;
        double operations = (double) (tally.successes() - done);
        double perSecond = operations * 1e9 / (System.nanoTime() - start);
        double compilerMicros = (servers.compilerNanos() - compiler) / 1e3;
        return new Reading(cpuMicros / operations, perSecond, 100 * compilerMicros / cpuMicros);
    }
}
