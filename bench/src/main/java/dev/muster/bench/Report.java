package dev.muster.bench;

import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.servers.Side;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects the rounds and prints them as a Markdown table. */
final class Report {
    private final Map<Cell, List<Sample>> rounds = new HashMap<>();

    private record Cell(Metric metric, Side side) {}

    void add(Metric metric, Side side, Sample sample) {
        rounds.computeIfAbsent(new Cell(metric, side), cell -> new ArrayList<>())
                .add(sample);
        System.err.printf(
                "  %s, %s: %s, %d failures%n", metric.title(), side.name(), metric.format(sample), sample.failures());
    }

    boolean anyFailures() {
        return rounds.values().stream().flatMap(List::stream).anyMatch(sample -> sample.failures() > 0);
    }

    String table(List<Row> rows, Side peer, @Nullable Side lowered, Side muster) {
        var table = new StringBuilder(line("Row", peer.name(), muster.name(), "Ratio", "Target", "Result", "Failures"));
        table.append("|---".repeat(7)).append("|\n");
        for (Row row : rows) {
            for (Metric metric : row.metrics()) {
                table.append(compare(metric, summary(metric, peer), summary(metric, muster)));
                if (lowered != null && rounds.containsKey(new Cell(metric, lowered))) {
                    // The targets are set against the peer's defaults.
                    String title = metric.title() + ", against " + lowered.name();
                    var untargeted = new Metric(title, metric.unit(), metric.beside(), Metric.NO_TARGET);
                    table.append(compare(untargeted, summary(metric, lowered), summary(metric, muster)));
                }
            }
        }
        return table
                + "\nMedians over the rounds. In brackets: throughput beside CPU, CPU beside throughput, p50 beside p99."
                + "\n`*`: still warming in half of the rounds or more, so the figure is too high a cost.\n";
    }

    private static String line(String... cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }

    private Sample summary(Metric metric, Side side) {
        return Sample.summarize(metric, rounds.getOrDefault(new Cell(metric, side), List.of()));
    }

    private static String compare(Metric metric, Sample peer, Sample muster) {
        return line(
                metric.title(),
                metric.format(peer),
                metric.format(muster),
                metric.ratio(peer.value(), muster.value()),
                metric.target(),
                metric.verdict(peer, muster),
                peer.failures() + " / " + muster.failures());
    }
}
