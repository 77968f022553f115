package dev.muster.bench.report;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.muster.bench.measure.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/**
 * A checkout's results file, and the page and chart that show it. Each file is read anew and replaced whole, so neither
 * an interruption nor an edit during a run loses anything. A damaged one gives an {@link IllegalArgumentException}.
 */
public final class Docs {
    private final Path resultsFile;
    private final Path page;
    private final Path chart;
    private final List<Suite> suites;

    public Docs(Path root, List<Suite> suites) {
        this.resultsFile = root.resolve("bench/results.tsv");
        this.page = root.resolve("docs/performance.md");
        this.chart = root.resolve("docs/performance.svg");
        this.suites = suites;
    }

    public Results results() throws IOException {
        return read(resultsFile, Results::parse);
    }

    public void save(Results newer) throws IOException {
        Results all = results();
        all.merge(newer);
        replace(resultsFile, all.text());
    }

    /** Brings the page and the chart up to date with the results file. */
    public void render() throws IOException {
        Results all = results();
        replace(page, read(page, text -> withTables(text, all)));
        replace(chart, Chart.of(suites, all));
    }

    private String withTables(String text, Results all) {
        String filled = text;
        for (Suite suite : suites) filled = Markers.replace(filled, suite.name(), Table.of(suite, all));
        return filled;
    }

    private static <T> T read(Path file, Function<String, T> parser) throws IOException {
        try {
            return parser.apply(Files.readString(file));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
        }
    }

    private static void replace(Path file, String text) throws IOException {
        Path next = Files.writeString(file.resolveSibling(file.getFileName() + ".new"), text);
        Files.move(next, file, ATOMIC_MOVE);
    }
}
