package dev.muster.bench.measure;

import dev.muster.bench.servers.Deployment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One thing with many watchers. It changes again when all of them have been told. */
public final class Fanout {
    private final Meter meter;
    private final int watchers;
    private final Semaphore told = new Semaphore(0);
    private final List<Double> millis = new ArrayList<>();
    private volatile int changes;

    /** Makes the change of that number, from 1 on, and blocks until it is acknowledged. */
    @FunctionalInterface
    public interface Change {
        void make(int number) throws Exception;
    }

    public Fanout(Deployment servers, Timing timing, int watchers) {
        this.meter = new Meter(servers, timing);
        this.watchers = watchers;
    }

    /** What {@link #measure} gives. */
    public static List<Metric> metrics(String title, double cpuTarget) {
        return List.of(
                Metric.of(title + ", CPU for each", Unit.MICROS)
                        .beside("", Unit.PER_SECOND)
                        .target(cpuTarget),
                Metric.of(title + ", time to the last, p50", Unit.MILLIS));
    }

    /** The number of the latest change. Any thread. */
    public int change() {
        return changes;
    }

    /** Each watcher calls this once for each change, on any thread. */
    public void told(boolean right) {
        meter.tally().count(() -> right);
        told.release();
    }

    /** Counts a failure that tells no watcher. Any thread. */
    public void fail(String cause) {
        meter.tally().fail(cause);
    }

    public List<Sample> measure(Change change) throws Exception {
        meter.warm(1, worker -> step(change));
        millis.clear();
        meter.measureWhole(worker -> step(change));
        return List.of(meter.cpu(), meter.sample(Stats.median(millis)));
    }

    private boolean step(Change change) throws Exception {
        int number = changes + 1;
        changes = number;
        long start = System.nanoTime();
        change.make(number);
        if (!told.tryAcquire(watchers, 1, TimeUnit.MINUTES))
            throw new TimeoutException(watchers - told.availablePermits() + " watchers were not told in a minute");
        return millis.add((System.nanoTime() - start) / 1e6);
    }

    /** The row that etcd and ZooKeeper share, with its target. */
    public static Row watchers(String id, Row.Trial trial) {
        return Row.of(id, Effort.of(10, 2), metrics("A change to 1,000 watchers", 2), trial)
                .settled();
    }
}
