package dev.muster.bench.measure;

import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Deployment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a number of calls in flight on a client's event loop. Each reply sends the next call. */
public final class ClosedLoop {
    public static final List<Level> USUAL = List.of(new Level(512, 2), new Level(64, 2), new Level(1, 1));
    public static final List<Level> UNTARGETED =
            List.of(new Level(64, Metric.NO_TARGET), new Level(1, Metric.NO_TARGET));

    private static final int WARMING_TURN_MS = 80;
    private static final int PAUSE_MS = 10;

    private final Executor loop;
    private final Calls calls;
    private final Meter meter;
    private final Timing timing;
    private final Latencies latencies = new Latencies();

    // These belong to the loop.
    private int wanted;
    private int inFlight;
    private CompletableFuture<Boolean> idle = new CompletableFuture<>();
    private long sent;

    /** A number of calls in flight, with the targets for its throughput and for its CPU. */
    public record Level(int inFlight, double target, double cpuTarget) {
        public Level(int inFlight, double target) {
            this(inFlight, target, Metric.NO_TARGET);
        }
    }

    /** One protocol's calls. All of it runs on the loop. */
    @FunctionalInterface
    public interface Calls {
        /** Calls {@code done} once: with null if the reply is right, or else with what is wrong. */
        void send(long number, Consumer<@Nullable String> done);
    }

    public ClosedLoop(Deployment servers, Timing timing, Executor loop, Calls calls) {
        this.loop = loop;
        this.calls = calls;
        this.timing = timing;
        meter = new Meter(servers, timing);
    }

    /** What {@link #measure} gives. */
    public static List<Metric> metrics(String call, List<Level> levels) {
        List<Metric> metrics = new ArrayList<>();
        for (Level level : levels) {
            String title = call + ", " + level.inFlight + " in flight";
            metrics.add(Metric.throughput(title).target(level.target));
            metrics.add(Metric.p99(title));
            if (level.cpuTarget != Metric.NO_TARGET)
                metrics.add(Metric.cpu(title).target(level.cpuTarget));
        }
        return metrics;
    }

    public List<Sample> measure(List<Level> levels) throws Exception {
        // Under the heaviest level alone, the code that runs once for a batch would stay cold, and the compiler
        // would take the CPU while the lighter ones are measured.
        meter.warm(1, worker -> {
            for (Level level : levels) {
                keepInFlight(level.inFlight);
                Thread.sleep(WARMING_TURN_MS);
            }
            return true;
        });
        List<Sample> samples = new ArrayList<>();
        for (Level level : levels) {
            keepInFlight(level.inFlight);
            meter.measure();
            drain();
            samples.add(meter.throughput());
            samples.add(meter.p99(latencies.last(meter.throughput().value() * timing.measureSeconds())));
            if (level.cpuTarget != Metric.NO_TARGET) samples.add(meter.cpu());
        }
        return samples;
    }

    private void keepInFlight(int count) {
        loop.execute(() -> {
            wanted = count;
            topUp();
        });
    }

    private void topUp() {
        for (int missing = wanted - inFlight; missing > 0; missing--) send();
    }

    private void drain() {
        var answered = new CompletableFuture<Boolean>();
        loop.execute(() -> {
            wanted = 0;
            idle = answered;
            if (inFlight == 0) answered.complete(true);
        });
        Await.result(answered);
    }

    /** A call that fails is replaced after a pause, so that a dead server does not make the loop spin. */
    private void send() {
        inFlight++;
        long start = System.nanoTime();
        calls.send(sent++, problem -> {
            inFlight--;
            if (problem == null) {
                latencies.add(start);
                meter.tally().succeed();
            } else {
                meter.tally().fail(problem);
                CompletableFuture.delayedExecutor(PAUSE_MS, TimeUnit.MILLISECONDS, loop)
                        .execute(this::topUp);
            }
            if (problem == null && inFlight < wanted) send();
            else if (inFlight == 0) idle.complete(true);
        });
    }
}
