package dev.muster.sql.tables;

import dev.muster.config.ConfigRefusedException;
import dev.muster.sql.jdbc.Layout;
import dev.muster.sql.jdbc.Sql;
import dev.muster.sql.jdbc.Sql.Text;
import dev.muster.sql.jdbc.TableException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * The statements of one transaction, checked against the tables and held back, so that like ones share a round trip and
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

    private record Step(Phase phase, String table, Text text) {}

    private static final Comparator<Step> ORDER =
            Comparator.comparing(Step::phase).thenComparing(step -> step.phase == Phase.HISTORY ? "" : step.text.sql());

    private final Sql sql;
    private final List<Step> steps = new ArrayList<>();
    private Layout layout;

    Changes(Sql sql, Layout layout) {
        this.sql = sql;
        this.layout = layout;
    }

    void insert(Phase phase, String table, Map<String, Object> values) throws SQLException {
        check(table, values);
        List<Object> parameters = new ArrayList<>(values.size());
        StringJoiner columns = new StringJoiner(", ", "INSERT INTO " + table + " (", ")");
        StringJoiner places = new StringJoiner(", ", " VALUES (", ")");
        values.forEach((column, value) -> {
            if (!layout.has(table, column)) return;
            columns.add(column);
            places.add(place(value, parameters));
        });
        steps.add(new Step(phase, table, new Text(columns.toString() + places, parameters)));
    }

    void update(String table, Map<String, Object> values, Text where) throws SQLException {
        check(table, values);
        List<Object> parameters = new ArrayList<>(values.size() + 1);
        StringJoiner text = new StringJoiner(", ", "UPDATE " + table + " SET ", " WHERE " + where.sql());
        values.forEach((column, value) -> {
            if (layout.has(table, column)) text.add(column + " = " + place(value, parameters));
        });
        parameters.addAll(where.parameters());
        steps.add(new Step(Phase.ROWS, table, new Text(text.toString(), parameters)));
    }

    void delete(String table, Text where) {
        steps.add(new Step(
                Phase.DELETIONS,
                table,
                new Text("DELETE FROM " + table + " WHERE " + where.sql(), where.parameters())));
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
        steps.sort(ORDER);
        int next = 0;
        while (next < steps.size()) {
            Step first = steps.get(next);
            List<List<?>> rows = new ArrayList<>();
            for (; next < steps.size() && steps.get(next).text.sql().equals(first.text.sql()); next++) {
                rows.add(steps.get(next).text.parameters());
            }
            try {
                sql.batch(first.text.sql(), rows);
            } catch (SQLException e) {
                throw new TableException(first.table, e);
            }
        }
    }

    private static String place(Object value, List<Object> parameters) {
        if (value instanceof Text text) {
            parameters.addAll(text.parameters());
            return text.sql();
        }
        parameters.add(value);
        return "?";
    }
}
