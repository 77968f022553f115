package dev.muster.acceptance.chaos;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.sdk.Clients;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Churn for {@code -Dmuster.minutes}. The first third fills the bounded caches; the last must hold no more than the second. */
@Tag("long")
class SoakIT {
    private static final int MINUTES = Integer.getInteger("muster.minutes", 30);
    private static final int SAMPLES_PER_THIRD = 5;

    /** @param slack the growth that passes for noise */
    private record Measure(String name, ToLongFunction<Footprint> value, long slack) {
        /** The least, because whatever is under way at the moment of a sample only adds to it. */
        long floor(List<Footprint> samples) {
            return samples.stream().mapToLong(value).min().orElseThrow();
        }
    }

    private static final List<Measure> MEASURES = List.of(
            new Measure("KiB of heap", Footprint::heapKb, 1024),
            new Measure("threads", Footprint::threads, 2),
            new Measure("descriptors", Footprint::descriptors, 5),
            // The log swings by about as much between two snapshots.
            new Measure("KiB of disk", Footprint::diskKb, 2048));

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @RegisterExtension
    final Clients clients = new Clients();

    private final Map<Node, List<Footprint>> samples = new LinkedHashMap<>();

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void heapThreadsDescriptorsAndDiskAreFlatAtTheEnd() throws Exception {
        var evidence = new Evidence("soak");
        try (var stage = new Stage(sandbox, evidence)) {
            // Otherwise most full collections leave megabytes of dead space, which the histogram counts.
            stage.nodes().forEach(node -> node.environment("JDK_JAVA_OPTIONS", "-XX:MarkSweepDeadRatio=0"));
            // What grows by design gets a bound that is soon reached.
            stage.set("muster.log.snapshot-bytes", "1m")
                    .set("muster.audit.bytes", "1m")
                    .set("muster.config.history-bytes", "1m")
                    .set("muster.etcd.auto-compaction-retention", "20s")
                    .start();
            try (var churn = new Churn(stage, clients)) {
                long start = System.nanoTime();
                for (int i = 1; i <= 3 * SAMPLES_PER_THIRD; i++) {
                    Map<String, Integer> before = churn.cycles();
                    long due = start + TimeUnit.MINUTES.toNanos(MINUTES) * i / (3 * SAMPLES_PER_THIRD);
                    TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
                    eventually(() -> assertThat(churn.cycles())
                            .allSatisfy(
                                    (name, count) -> assertThat(count).as(name).isGreaterThan(before.get(name))));
                    evidence.note("cycles so far: " + churn.cycles());
                    for (Node node : stage.nodes()) {
                        var sample = Footprint.of(node, sandbox, evidence.file(node.host() + "-heap-" + i + ".txt"));
                        samples.computeIfAbsent(node, unused -> new ArrayList<>())
                                .add(sample);
                        evidence.note(node.host() + " " + sample);
                    }
                }
            }
        }
        assertThat(growth(evidence)).as("what is not flat").isEmpty();
    }

    private List<String> growth(Evidence evidence) {
        List<String> grown = new ArrayList<>();
        samples.forEach((node, all) -> {
            for (Measure measure : MEASURES) {
                long middle = measure.floor(all.subList(SAMPLES_PER_THIRD, 2 * SAMPLES_PER_THIRD));
                long last = measure.floor(all.subList(2 * SAMPLES_PER_THIRD, all.size()));
                String line = "%s: from %d to %d %s".formatted(node.host(), middle, last, measure.name());
                evidence.note(line);
                if (last - middle > measure.slack()) grown.add(line);
            }
        });
        return grown;
    }
}
