package dev.muster.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.server.Printable;
import io.vertx.core.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** What a command prints: words and tables for people, or JSON for scripts. Users' text never acts on the terminal. */
final class Output {
    @Option(names = "--json", description = "Print JSON, for scripts.")
    boolean json;

    /** {@code value} is printed on one line, and is made of maps, lists and JSON objects. */
    void print(Object value, Supplier<List<String>> lines) {
        List<String> text = json
                ? List.of(Printable.json(Json.encode(value)))
                : lines.get().stream().map(Printable::line).toList();
        // From Java 18 on, printing follows the locale, and in a bare container turns Chinese into question marks.
        System.out.writeBytes(text.stream()
                .map(line -> line + "\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8));
    }

    /** @param headings split by spaces */
    static <T> List<String> table(String headings, List<T> items, Function<T, List<?>> cells) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of(headings.split(" ", -1)));
        for (T item : items)
            rows.add(cells.apply(item).stream().map(String::valueOf).toList());
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            for (int column = 0; column < widths.length; column++)
                widths[column] = Math.max(widths[column], width(row.get(column)));
        }
        return rows.stream().map(row -> pad(row, widths)).toList();
    }

    private static String pad(List<String> row, int[] widths) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length - 1; column++)
            line.append(row.get(column)).append(" ".repeat(widths[column] - width(row.get(column)) + 2));
        return line.append(row.get(widths.length - 1)).toString().stripTrailing();
    }

    /** A Chinese character takes two columns. */
    private static int width(String text) {
        return text.codePoints().map(c -> Character.isIdeographic(c) ? 2 : 1).sum();
    }
}
