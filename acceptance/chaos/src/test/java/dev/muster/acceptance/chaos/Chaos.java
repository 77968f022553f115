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

/** One run of all three protocols under random faults; see docs/testing.md. */
final class Chaos {
    private static final int FAULTS_PER_WINDOW = 4;
    private static final int FINDINGS_SHOWN = 5;

    private final Sandbox sandbox;
    private final Clients clients;
    private final long seed;
    private final Random random;
    private final Deque<Fault> deck = new ArrayDeque<>();
    /** A window is checked once more after the faults of the next, which must not have undone its writes. */
    private final Deque<Window> lastTwo = new ArrayDeque<>();

    private final Map<String, Integer> caused = new TreeMap<>();

    Chaos(Sandbox sandbox, Clients clients, long seed) {
        this.sandbox = sandbox;
        this.clients = clients;
        this.seed = seed;
        random = new Random(seed);
    }

    /** Runs one window at least, with the named faults or else all, and throws at the first broken promise. */
    void run(int minutes, List<String> names) throws Exception {
        var evidence = new Evidence("chaos");
        evidence.note("seed " + seed + ", for " + minutes + " minutes");
        try (var stage = new Stage(sandbox, evidence)) {
            // Low enough that a node which has been away catches up from a snapshot.
            stage.set("muster.log.snapshot-bytes", "16k");
            var machines = new Machines(sandbox, stage);
            try {
                windows(stage, minutes, chosen(new Faults(stage, machines).all(), names), evidence);
            } catch (Exception | AssertionError failure) {
                var trace = new StringWriter();
                failure.printStackTrace(new PrintWriter(trace));
                evidence.note("FAILED with seed " + seed + ": " + trace);
                for (Window window : lastTwo) window.save(evidence);
                machines.saveData(evidence);
                throw failure;
            }
        }
        evidence.note("passed with seed " + seed + ": " + caused);
    }

    private static List<Fault> chosen(List<Fault> all, List<String> names) {
        if (names.isEmpty()) return all;
        assertThat(all).as("the faults of this stage").map(Fault::name).containsAll(names);
        return all.stream().filter(fault -> names.contains(fault.name())).toList();
    }

    private void windows(Stage stage, int minutes, List<Fault> faults, Evidence evidence) throws Exception {
        stage.start();
        try (var applications = new Applications(stage, clients)) {
            long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(minutes);
            int number = 0;
            do {
                List<Finding> findings = window(stage, "window" + ++number, draw(faults), evidence);
                findings.addAll(applications.check());
                lastTwo.forEach(window -> findings.addAll(window.check()));
                assertThat(findings.stream().limit(FINDINGS_SHOWN))
                        .as("the first of %d findings with seed %d", findings.size(), seed)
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
