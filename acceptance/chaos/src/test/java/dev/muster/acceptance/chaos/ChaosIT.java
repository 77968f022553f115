package dev.muster.acceptance.chaos;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.Fault;
import dev.muster.acceptance.history.Finding;
import dev.muster.acceptance.history.Nemesis;
import dev.muster.acceptance.history.etcd.Grpc;
import dev.muster.acceptance.sdk.Clients;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** All three protocols under random faults. Its properties are in docs/testing.md. */
class ChaosIT {
    private static final long SEED = Long.getLong("muster.seed", System.nanoTime());
    private static final int MINUTES = Integer.getInteger("muster.minutes", 5);
    private static final String ONLY = System.getProperty("muster.faults", "");
    private static final int FAULTS_PER_WINDOW = 4;
    private static final int FINDINGS_SHOWN = 5;

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @RegisterExtension
    final Clients clients = new Clients();

    private final Random random = new Random(SEED);
    private final Deque<Fault> deck = new ArrayDeque<>();
    /** A window is checked once more after the faults of the next, which must not have undone its writes. */
    private final Deque<Window> lastTwo = new ArrayDeque<>();

    private final Map<String, Integer> caused = new TreeMap<>();

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void everyPromiseIsKeptUnderRandomFaults() throws Exception {
        var evidence = new Evidence("chaos");
        evidence.note("seed " + SEED + ", for " + MINUTES + " minutes");
        try (var stage = new Stage(sandbox, evidence)) {
            // Low enough that a node which has been away catches up from a snapshot.
            stage.set("muster.log.snapshot-bytes", "16k");
            var machines = new Machines(sandbox, stage);
            try {
                run(stage, chosen(new Faults(stage, machines).all()), evidence);
            } catch (Exception | AssertionError failure) {
                var trace = new StringWriter();
                failure.printStackTrace(new PrintWriter(trace));
                evidence.note("FAILED with seed " + SEED + ": " + trace);
                for (Window window : lastTwo) window.save(evidence);
                machines.saveData(evidence);
                throw failure;
            }
        }
        evidence.note("passed with seed " + SEED + ": " + caused);
    }

    private static List<Fault> chosen(List<Fault> all) {
        if (ONLY.isBlank()) return all;
        List<String> names = List.of(ONLY.strip().split("\\s*,\\s*"));
        assertThat(all).as("the faults of this stage").map(Fault::name).containsAll(names);
        return all.stream().filter(fault -> names.contains(fault.name())).toList();
    }

    private void run(Stage stage, List<Fault> faults, Evidence evidence) throws Exception {
        stage.start();
        try (var applications = new Applications(stage, clients)) {
            long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(MINUTES);
            int number = 0;
            do {
                List<Finding> findings = window(stage, "window" + ++number, draw(faults), evidence);
                findings.addAll(applications.check());
                lastTwo.forEach(window -> findings.addAll(window.check()));
                assertThat(findings.stream().limit(FINDINGS_SHOWN))
                        .as("the first of %d findings with seed %d", findings.size(), SEED)
                        .isEmpty();
                evidence.note("checked " + lastTwo.getLast());
                if (lastTwo.size() == 2) lastTwo.removeFirst();
                try (Grpc etcd = stage.etcd(stage.nodes().get(0))) {
                    eventually(() -> etcd.compact(etcd.put("compacted", "")));
                }
            } while (System.nanoTime() - end < 0);
        }
    }

    /** Every fault comes once before any comes again. */
    private List<Fault> draw(List<Fault> faults) {
        if (deck.isEmpty()) {
            List<Fault> shuffled = new ArrayList<>(faults);
            Collections.shuffle(shuffled, random);
            deck.addAll(shuffled);
        }
        List<Fault> hand = new ArrayList<>();
        while (hand.size() < FAULTS_PER_WINDOW && !deck.isEmpty()) hand.add(deck.remove());
        hand.forEach(fault -> caused.merge(fault.name(), 1, Integer::sum));
        return hand;
    }

    private List<Finding> window(Stage stage, String name, List<Fault> faults, Evidence evidence) throws Exception {
        evidence.note(name + " has " + faults.stream().map(Fault::name).toList());
        try (var window = new Window(stage, name, random.nextLong());
                var lifetimes = new Lifetimes(stage, name)) {
            lastTwo.add(window);
            new Nemesis(stage.cluster, random.nextLong(), window.acknowledgedWrites(), evidence::note).cause(faults);
            window.stop();
            return lifetimes.check();
        }
    }
}
