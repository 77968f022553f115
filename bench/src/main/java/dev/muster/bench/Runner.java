package dev.muster.bench;

import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Side;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Gives the machine to one side at a time. The others wait frozen, and so stay warm from row to row. */
final class Runner {
    private final Path work;
    private final Report report;
    private final Map<Key, Deployment> deployments = new LinkedHashMap<>();
    private @Nullable Deployment active;

    private record Key(Side side, int nodes) {}

    Runner(Path work, Report report) {
        this.work = work;
        this.report = report;
    }

    /** Reverses the order of the sides with each round, so that a drifting machine favours none. */
    void run(Row row, List<Side> sides, int rounds, int warmCapSeconds, int measureSeconds) {
        List<Side> order = new ArrayList<>(sides);
        for (int round = 1; round <= rounds; round++) {
            for (Side side : order) {
                System.err.printf("%s, round %d of %d, %s%n", row.id(), round, rounds, side.name());
                List<Sample> samples = attempt(row, side, new Timing(round == 1, warmCapSeconds, measureSeconds));
                for (int i = 0; i < samples.size(); i++) {
                    report.add(row.metrics().get(i), side, samples.get(i));
                }
            }
            Collections.reverse(order);
        }
    }

    /** Freezes the side that was at work, and returns this one serving. */
    Deployment activate(Side side, int nodes) throws IOException, InterruptedException, TimeoutException {
        int firstPort = 20_000 + 50 * deployments.size();
        Deployment next =
                deployments.computeIfAbsent(new Key(side, nodes), key -> new Deployment(side, nodes, work, firstPort));
        if (active != null && !active.equals(next)) {
            active.freeze();
        }
        active = next;
        if (next.alive()) {
            next.thaw();
        } else {
            next.install();
            next.launch();
        }
        next.awaitServing();
        return next;
    }

    void stop() throws IOException, InterruptedException {
        for (Deployment deployment : deployments.values()) {
            deployment.stop();
        }
    }

    private List<Sample> attempt(Row row, Side side, Timing timing) {
        try {
            return row.trial().run(activate(side, row.nodes()), timing);
        } catch (Exception e) {
            System.err.println("  the round failed: " + e);
            return Collections.nCopies(row.metrics().size(), Sample.FAILED);
        }
    }
}
