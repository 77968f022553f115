package dev.muster.acceptance.operation;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** {@code -Dmuster.kills=500} makes a long drill of it, and {@code -Dmuster.seed} repeats the writes of a failed run. */
@Isolated("Starting servers would starve the wire tests, which count seconds")
class CrashIT {
    private static final int KILLS = Integer.getInteger("muster.kills", 15);
    private static final int WRITERS_OF_EACH_KIND = 3;

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void everyAcknowledgedWriteSurvivesKill9() throws Exception {
        long seed = Long.getLong("muster.seed", System.nanoTime());
        var random = new Random(seed);
        // Low enough for several snapshots between two kills, so that kills also land inside them.
        Node node = sandbox.node().set("muster.log.snapshot-bytes", 16_384);
        node.start();
        List<Writer> writers = new ArrayList<>();
        for (int i = 0; i < WRITERS_OF_EACH_KIND; i++) {
            writers.add(new Writer.Configs(node.api(), "config-" + i + "-", random.nextLong()));
            writers.add(new Writer.Instances(node.api(), "service-" + i, sandbox.freePort(), random.nextLong()));
        }

        ExecutorService threads = Executors.newFixedThreadPool(writers.size());
        try {
            for (int kill = 1; kill <= KILLS; kill++) {
                killDuringWrites(node, writers, threads, 50 + random.nextInt(400));
                if (kill % 5 == 0) {
                    node.launch();
                    Thread.sleep(random.nextInt(800));
                    node.kill();
                }
                node.start();
                for (Writer writer : writers) {
                    writer.verify("after kill " + kill + " with seed " + seed);
                }
            }
        } finally {
            threads.shutdownNow();
        }
        assertThat(node.home().resolve("data/log/snapshot")).isNotEmptyFile();
    }

    private static void killDuringWrites(Node node, List<Writer> writers, ExecutorService threads, int writes) {
        var acknowledgements = new AtomicInteger();
        List<CompletableFuture<Void>> running = writers.stream()
                .map(writer -> CompletableFuture.runAsync(() -> writer.writeUntilCutOff(acknowledgements), threads))
                .toList();
        eventually(() -> assertThat(
                        acknowledgements.get() >= writes || running.stream().anyMatch(Future::isDone))
                .isTrue());
        boolean allWriting = running.stream().noneMatch(Future::isDone);

        node.kill();

        running.forEach(CompletableFuture::join);
        assertThat(allWriting).as("every writer was answered until the kill").isTrue();
    }
}
