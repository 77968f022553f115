package dev.muster.bench;

import dev.muster.bench.measure.Effort;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.report.Results;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Side;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives the machine to one side at a time. The others wait frozen, and so stay warm from row to row. */
final class Runner {
    /** Enough for a JVM to write the profile that JAVA_OPTS may have asked for. */
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(3);

    /** A side that has not come to serve this often gets no more turns, since each try may take minutes. */
    private static final int TRIES = 3;

    private final Path work;
    private final Map<Side, Deployment> deployments = new HashMap<>();
    private final List<Side> didNotServe = new ArrayList<>();
    private @Nullable Deployment active;
    private int lastFirstPort = 19_950;

    Runner(Path work) {
        this.work = work;
    }

    /** Reverses the order of the sides with each round, so that a drifting machine favours none. */
    Results run(Row row, int nodes, List<Side> sides, Effort effort) {
        Map<Side, List<List<Sample>>> rounds = new HashMap<>();
        List<Side> order = new ArrayList<>(sides);
        for (int round = 1; round <= effort.rounds(); round++) {
            for (Side side : order) {
                System.err.printf("%s, round %d of %d, %s%n", row.id(), round, effort.rounds(), side.name());
                List<Sample> samples = attempt(row, deployment(side, nodes), effort, round == 1);
                rounds.computeIfAbsent(side, key -> new ArrayList<>()).add(samples);
                for (int i = 0; i < samples.size(); i++) {
                    Metric metric = row.metrics().get(i);
                    System.err.printf("  %s: %s%n", metric.title(), metric.format(samples.get(i)));
                }
            }
            Collections.reverse(order);
        }
        var results = new Results();
        for (Side side : sides) {
            IntStream.range(0, row.metrics().size()).forEach(i -> {
                Metric metric = row.metrics().get(i);
                List<Sample> samples = rounds.getOrDefault(side, List.of()).stream()
                        .map(round -> round.get(i))
                        .toList();
                results.put(row, metric, side, Sample.summarize(metric, samples), effort);
            });
        }
        return results;
    }

    /** Ends every server. The next row starts its own. */
    void stopServers() throws IOException, InterruptedException {
        for (Deployment deployment : deployments.values()) {
            deployment.stop(STOP_PATIENCE);
            deployment.side().release();
        }
        deployments.clear();
        didNotServe.clear();
        active = null;
    }

    private Deployment deployment(Side side, int nodes) {
        return deployments.computeIfAbsent(side, key -> {
            lastFirstPort += 50;
            return new Deployment(side, nodes, work, lastFirstPort);
        });
    }

    private List<Sample> attempt(Row row, Deployment servers, Effort effort, boolean firstRound) {
        try {
            boolean cold = firstRound || !servers.alive();
            activate(servers);
            return row.trial().run(servers, new Timing(cold, effort.warmCapSeconds(), effort.measureSeconds()));
        } catch (Exception e) {
            System.err.println("  the round failed: " + e);
            return Collections.nCopies(row.metrics().size(), Sample.FAILED);
        }
    }

    /** Freezes the side that was at work, and returns with this one serving. If it does not, its next turn starts afresh. */
    private void activate(Deployment next) throws Exception {
        if (active != null && !active.equals(next)) active.freeze();
        active = next;
        if (Collections.frequency(didNotServe, next.side()) >= TRIES)
            throw new IOException(next.side().name() + " has failed to serve " + TRIES + " times");
        try {
            if (next.crashed()) throw new IOException(next.side().name() + " has ended since its last turn");
            if (next.alive()) {
                next.thaw();
                next.awaitServing();
            } else {
                next.startAfresh();
            }
        } catch (Exception e) {
            didNotServe.add(next.side());
            next.kill();
            throw e;
        }
    }
}
