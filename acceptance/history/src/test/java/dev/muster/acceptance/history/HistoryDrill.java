package dev.muster.acceptance.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * One workload under the basic faults. {@code -Dmuster.rounds=20} makes a long drill of it, and {@code -Dmuster.seed}
 * repeats the faults of a failed run.
 */
public final class HistoryDrill {
    private static final int ROUNDS = Integer.getInteger("muster.rounds", 1);
    private static final Path RECORD = Path.of("target", "history.txt");
    private static final int PAUSE_MS = 25;
    private static final int FINDINGS_SHOWN = 5;

    private HistoryDrill() {}

    public static <W extends Workload> W run(Cluster cluster, Function<Plan, W> start)
            throws IOException, InterruptedException {
        long seed = Long.getLong("muster.seed", System.nanoTime());
        System.out.println("seed " + seed);
        W workload = start.apply(new Plan(cluster.nodes(), "drill", seed, PAUSE_MS));
        try (workload) {
            var nemesis = new Nemesis(
                    cluster,
                    seed,
                    Map.of("the clients", workload::acknowledgedWrites),
                    event -> System.out.printf("%8.3f s  %s%n", History.nowNanos() / 1e9, event));
            for (int i = 0; i < ROUNDS; i++) nemesis.round();
            workload.stop();
            List<Finding> findings = workload.check();
            System.out.println("checked " + workload.operations().size() + " operations");
            assertThat(findings.stream().limit(FINDINGS_SHOWN))
                    .as(
                            "the first of %d findings with seed %d; all operations are in %s",
                            findings.size(), seed, RECORD)
                    .isEmpty();
            return workload;
        } finally {
            Files.write(
                    RECORD,
                    workload.operations().stream().map(Operation::toString).toList());
        }
    }
}
