package dev.muster.sql.tables;

import dev.muster.sql.jdbc.Sql.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;

/** A statement without its parameters. Those of one shape can often run as one, which costs both ends far less. */
sealed interface Shape {
    String table();

    /** Whether {@link #text} takes more than one row. */
    default boolean joins() {
        return true;
    }

    /** The one statement that does what it would do with each row of parameters in turn. */
    Text text(List<List<?>> rows);

    /** What a column is set to: an expression with that many parameters. */
    record Value(String column, String expression, int parameters) {}

    /** Rows get their generated ids in the order given. */
    record Insert(String table, List<Value> values) implements Shape {
        @Override
        public Text text(List<List<?>> rows) {
            StringJoiner columns = new StringJoiner(", ", "INSERT INTO " + table + " (", ") VALUES ");
            StringJoiner row = new StringJoiner(", ", "(", ")");
            for (Value value : values) {
                columns.add(value.column);
                row.add(value.expression);
            }
            List<Object> parameters = new ArrayList<>();
            rows.forEach(parameters::addAll);
            return new Text(columns + String.join(", ", Collections.nCopies(rows.size(), row.toString())), parameters);
        }
    }

    /** The parameters of {@code where} follow those of the values. Rows that are chosen by id must be distinct. */
    record Update(String table, List<Value> values, String where) implements Shape {
        static final String BY_ID = "id = ?";

        @Override
        public boolean joins() {
            return where.equals(BY_ID);
        }

        @Override
        public Text text(List<List<?>> rows) {
            if (rows.size() > 1) return joined(rows);
            StringJoiner text = new StringJoiner(", ", "UPDATE " + table + " SET ", " WHERE " + where);
            for (Value value : values) text.add(value.column + " = " + value.expression);
            return new Text(text.toString(), rows.get(0));
        }

        private Text joined(List<List<?>> rows) {
            StringJoiner text = new StringJoiner(
                    ", ", "UPDATE " + table + " SET ", " WHERE id IN (?" + ", ?".repeat(rows.size() - 1) + ")");
            List<Object> parameters = new ArrayList<>();
            int id = rows.get(0).size() - 1;
            int first = 0;
            for (Value value : values) {
                if (value.parameters == 0) {
                    text.add(value.column + " = " + value.expression);
                    continue;
                }
                text.add(value.column + " = CASE id" + (" WHEN ? THEN " + value.expression).repeat(rows.size())
                        + " END");
                for (List<?> row : rows) {
                    parameters.add(row.get(id));
                    parameters.addAll(row.subList(first, first + value.parameters));
                }
                first += value.parameters;
            }
            for (List<?> row : rows) parameters.add(row.get(id));
            return new Text(text.toString(), parameters);
        }
    }

    record Delete(String table, String where) implements Shape {
        @Override
        public boolean joins() {
            return false;
        }

        @Override
        public Text text(List<List<?>> rows) {
            return new Text("DELETE FROM " + table + " WHERE " + where, rows.get(0));
        }
    }
}
