package dev.muster.bench.report;

import static java.util.stream.Collectors.joining;

import dev.muster.bench.measure.Effort;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Metric.Verdict;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Suite;
import dev.muster.bench.servers.Side;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** A suite's results in Markdown. */
public final class Table {
    private Table() {}

    public static String of(Suite suite, Results results) {
        List<Line> lines = Line.of(suite, results);
        String command = "`--rows " + suite.name() + "`";
        if (lines.isEmpty()) return command + " has not been run.\n";
        boolean beside = !suite.peers().isEmpty();
        boolean targets = lines.stream().anyMatch(line -> line.metric().factor() != Metric.NO_TARGET);

        List<String> head = new ArrayList<>(List.of("Row"));
        if (beside) head.add(suite.peers().get(0).name());
        suite.musters().forEach(side -> head.add(side.name()));
        if (beside) head.add("Ratio");
        if (targets) head.add("Target");
        var table = new StringBuilder(cells(head)).append("|---".repeat(head.size()) + "|\n");
        for (Line line : lines) {
            List<String> row = new ArrayList<>(List.of(line.metric().title()));
            if (beside) row.add(figure(line, line.peer()));
            line.musters().forEach(muster -> row.add(figure(line, muster)));
            if (beside) row.add(ratios(line));
            if (targets) row.add(target(line, suite.musters()));
            table.append(cells(row));
        }
        return table + "\n" + command + ". " + effort(suite, results) + "\n";
    }

    private static String cells(List<String> cells) {
        return cells.stream().map(cell -> cell.replace("|", "\\|")).collect(joining(" | ", "| ", " |\n"));
    }

    private static String figure(Line line, Sample sample) {
        return sample.equals(Sample.NONE) ? "" : line.metric().format(sample);
    }

    private static String ratios(Line line) {
        return line.musters().stream()
                .filter(muster -> !muster.equals(Sample.NONE))
                .map(muster -> line.metric().ratio(line.peer(), muster))
                .collect(joining("; "));
    }

    /** Names a side only if the others that ran have done otherwise. */
    private static String target(Line line, List<Side> musters) {
        var text = new StringBuilder(line.metric().formatTarget());
        if (text.isEmpty()) return "";
        List<Verdict> verdicts = line.musters().stream()
                .map(muster -> line.metric().verdict(line.peer(), muster))
                .toList();
        boolean alike = verdicts.stream()
                        .filter(each -> each != Verdict.NONE)
                        .distinct()
                        .count()
                == 1;
        for (int i = 0; i < verdicts.size(); i++) {
            Verdict verdict = verdicts.get(i);
            if (verdict != Verdict.MISSED && verdict != Verdict.FAILED) continue;
            text.append(", ").append(verdict.name().toLowerCase(Locale.ROOT));
            if (alike) break;
            text.append(" by ").append(musters.get(i).name());
        }
        return text.toString();
    }

    private static String effort(Suite suite, Results results) {
        List<Effort> efforts = suite.rows().stream()
                .flatMap(row -> Stream.concat(suite.peers().stream(), suite.musters().stream())
                        .flatMap(side -> results.get(row, row.metrics().get(0), side).stream()))
                .map(Results.Result::effort)
                .toList();
        return range(efforts, Effort::rounds, "Rounds: %s")
                + range(efforts, Effort::measureSeconds, ", of %s s")
                + range(efforts, Effort::warmCapSeconds, "; caps on warm-ups: %s s")
                + ".";
    }

    private static String range(List<Effort> efforts, ToIntFunction<Effort> part, String phrase) {
        IntSummaryStatistics seen =
                efforts.stream().mapToInt(part).filter(value -> value > 0).summaryStatistics();
        if (seen.getCount() == 0) return "";
        return phrase.formatted(seen.getMin() + (seen.getMin() == seen.getMax() ? "" : " to " + seen.getMax()));
    }
}
