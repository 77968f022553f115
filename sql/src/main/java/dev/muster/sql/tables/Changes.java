package dev.muster.sql.tables;

import dev.muster.config.ConfigRefusedException;
import dev.muster.sql.jdbc.Layout;
import dev.muster.sql.jdbc.Sql;
import dev.muster.sql.jdbc.Sql.Text;
import dev.muster.sql.jdbc.TableException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The statements of one transaction, checked against the tables and held back, so that like ones run together and
 * a write that is refused halfway leaves none behind. A value is a string, a number, a boolean or a {@link Text}.
 */
final class Changes {
    /** The order in which statements run. Only within the last does the order in which they were added count. */
    enum Phase {
        DELETIONS,
        ROWS,
        TAGS,
        HISTORY
    }

    /** Each number of rows makes a text of its own, which the server has to prepare and keep. */
    private static final int JOINED_ROWS = 8;
    /** Beside longer values, a statement more costs nothing. */
    private static final int JOINED_ROW_CHARS = 8192;

    private record Step(Phase phase, Shape shape, List<?> parameters) {}

    private final Sql sql;
    private final List<Step> steps = new ArrayList<>();
    private Layout layout;

    Changes(Sql sql, Layout layout) {
        this.sql = sql;
        this.layout = layout;
    }

    void insert(Phase phase, String table, Map<String, Object> values) throws SQLException {
        List<Object> parameters = new ArrayList<>(values.size());
        steps.add(new Step(phase, new Shape.Insert(table, place(table, values, parameters)), parameters));
    }

    void update(String table, Map<String, Object> values, Text where) throws SQLException {
        List<Object> parameters = new ArrayList<>(values.size() + 1);
        Shape shape = new Shape.Update(table, place(table, values, parameters), where.sql());
        parameters.addAll(where.parameters());
        steps.add(new Step(Phase.ROWS, shape, parameters));
    }

    void delete(String table, Text where) {
        steps.add(new Step(Phase.DELETIONS, new Shape.Delete(table, where.sql()), where.parameters()));
    }

    /** Throws {@link ConfigRefusedException}, but first looks whether the table has just been mended. */
    void check(String table, Map<String, Object> values) throws SQLException {
        if (layout.misfit(table, values) == null) return;
        layout = new Layout(sql);
        String why = layout.misfit(table, values);
        if (why == null) return;
        String history = Layout.conversion(HistoryTable.NAME);
        boolean alsoHistory = why.endsWith(Layout.conversion(table))
                && VersionTable.isNamed(table)
                && layout.misfit(HistoryTable.NAME, Map.of("content", Character.toString(0x10000))) != null;
        throw new ConfigRefusedException(alsoHistory ? why + "; " + history : why);
    }

    int size() {
        return steps.size();
    }

    void dropFrom(int size) {
        steps.subList(size, steps.size()).clear();
    }

    void run() throws SQLException {
        Map<Shape, Integer> ranks = new HashMap<>();
        for (Step step : steps) ranks.putIfAbsent(step.shape, ranks.size());
        steps.sort(Comparator.comparing(Step::phase)
                .thenComparing(step -> step.phase == Phase.HISTORY ? 0 : ranks.getOrDefault(step.shape, 0)));
        for (List<Step> like : runs(steps, Step::shape)) {
            Shape shape = like.get(0).shape;
            try {
                for (List<Text> same : runs(join(shape, like), Text::sql)) {
                    sql.batch(
                            same.get(0).sql(),
                            same.stream().<List<?>>map(Text::parameters).toList());
                }
            } catch (SQLException e) {
                throw new TableException(shape.table(), e);
            }
        }
    }

    private List<Text> join(Shape shape, List<Step> like) {
        List<Text> texts = new ArrayList<>();
        for (List<Step> run : runs(like, this::isShort)) {
            int rows = shape.joins() && isShort(run.get(0)) ? JOINED_ROWS : 1;
            for (List<Step> chunk : Sql.chunks(run, rows)) {
                texts.add(
                        shape.text(chunk.stream().<List<?>>map(Step::parameters).toList()));
            }
        }
        return texts;
    }

    private boolean isShort(Step step) {
        long chars = 0;
        for (Object parameter : step.parameters) if (parameter instanceof String text) chars += text.length();
        return chars <= JOINED_ROW_CHARS && layout.surelyFits(JOINED_ROWS, chars);
    }

    /** Cuts the list wherever the trait changes. */
    private static <T> List<List<T>> runs(List<T> all, Function<T, Object> trait) {
        List<List<T>> runs = new ArrayList<>();
        int first = 0;
        for (int next = 1; next <= all.size(); next++) {
            if (next < all.size() && trait.apply(all.get(next)).equals(trait.apply(all.get(first)))) continue;
            runs.add(all.subList(first, next));
            first = next;
        }
        return runs;
    }

    /** Checks the values, leaves out the columns that the table lacks, and adds the others' parameters to the list. */
    private List<Shape.Value> place(String table, Map<String, Object> values, List<Object> parameters)
            throws SQLException {
        check(table, values);
        List<Shape.Value> placed = new ArrayList<>(values.size());
        values.forEach((column, value) -> {
            if (!layout.has(table, column)) return;
            Text text = value instanceof Text given ? given : Text.of("?", value);
            placed.add(new Shape.Value(column, text.sql(), text.parameters().size()));
            parameters.addAll(text.parameters());
        });
        return placed;
    }
}
