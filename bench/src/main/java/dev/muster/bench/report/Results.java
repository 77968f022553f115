package dev.muster.bench.report;

import dev.muster.bench.measure.Effort;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.servers.Side;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The summary of each figure on each side, and its form as tab-separated text. */
public final class Results {
    private static final List<String> COLUMNS =
            List.of("row", "figure", "side", "median", "beside", "warm", "failures", "rounds", "warm cap", "seconds");
    private static final String HEADER = String.join("\t", COLUMNS);
    private static final String NOT_TAKEN = "-";

    private final Map<Key, Result> results = new LinkedHashMap<>();

    private record Key(String row, String figure, String side) {}

    record Result(Sample sample, Effort effort) {}

    /** Throws {@link IllegalArgumentException} with the number of a line that it cannot read. */
    static Results parse(String text) {
        var parsed = new Results();
        List<String> lines = text.replace("\uFEFF", "").lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            if (line.isEmpty() || line.equals(HEADER)) continue;
            try {
                parsed.add(List.of(line.split(" *\t *", -1)));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("line " + (i + 1) + " is no result: " + e.getMessage(), e);
            }
        }
        return parsed;
    }

    private void add(List<String> cells) {
        if (cells.size() != COLUMNS.size())
            throw new IllegalArgumentException("it needs the tab-separated columns " + COLUMNS);
        if (!List.of("yes", "no").contains(cells.get(5))) throw new IllegalArgumentException("warm is yes or no");
        var sample = new Sample(
                figure(cells.get(3)),
                figure(cells.get(4)),
                Long.parseLong(cells.get(6)),
                cells.get(5).equals("yes"));
        var effort = new Effort(
                Integer.parseInt(cells.get(7)), Integer.parseInt(cells.get(8)), Integer.parseInt(cells.get(9)));
        results.put(new Key(cells.get(0), cells.get(1), cells.get(2)), new Result(sample, effort));
    }

    String text() {
        var text = new StringBuilder(HEADER).append('\n');
        results.forEach((key, result) -> text.append(String.join(
                        "\t",
                        key.row,
                        key.figure,
                        key.side,
                        cell(result.sample.value()),
                        cell(result.sample.beside()),
                        result.sample.warm() ? "yes" : "no",
                        Long.toString(result.sample.failures()),
                        Integer.toString(result.effort.rounds()),
                        Integer.toString(result.effort.warmCapSeconds()),
                        Integer.toString(result.effort.measureSeconds())))
                .append('\n'));
        return text.toString();
    }

    public void put(Row row, Metric metric, Side side, Sample sample, Effort effort) {
        results.put(key(row, metric, side), new Result(sample, effort));
    }

    /** What a side has newly done in a row replaces all that it did there before, also figures that the row has lost. */
    public void merge(Results newer) {
        results.keySet()
                .removeIf(old -> !newer.results.containsKey(old)
                        && newer.results.keySet().stream()
                                .anyMatch(key -> key.row.equals(old.row) && key.side.equals(old.side)));
        results.putAll(newer.results);
    }

    /** Whether each of the sides has every figure of the row. */
    public boolean covers(Row row, List<Side> sides) {
        return sides.stream()
                .allMatch(side -> row.metrics().stream()
                        .allMatch(metric -> get(row, metric, side)
                                .filter(result -> Double.isFinite(result.sample.value()))
                                .isPresent()));
    }

    public boolean anyFailures() {
        return results.values().stream().anyMatch(result -> result.sample.failures() > 0);
    }

    Optional<Result> get(Row row, Metric metric, Side side) {
        return Optional.ofNullable(results.get(key(row, metric, side)));
    }

    private static Key key(Row row, Metric metric, Side side) {
        return new Key(row.id(), metric.title(), side.name());
    }

    private static double figure(String cell) {
        return cell.equals(NOT_TAKEN) ? Double.NaN : Double.parseDouble(cell);
    }

    private static String cell(double figure) {
        return Double.isFinite(figure)
                ? BigDecimal.valueOf(figure)
                        .round(new MathContext(7))
                        .stripTrailingZeros()
                        .toPlainString()
                : NOT_TAKEN;
    }
}
