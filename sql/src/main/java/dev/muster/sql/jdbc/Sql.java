package dev.muster.sql.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Runs statements on one connection. Parameters are never null. */
public record Sql(Connection connection, Dialect dialect) {
    /** Keeps the server's answers to a batch from filling the socket while we are still writing. */
    private static final int BATCH_ROWS = 200;

    private static final int PATIENT_MS = 60_000;

    public interface Mapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    /** SQL text with its parameters: a statement, or a part of one. */
    public record Text(String sql, List<?> parameters) {
        public static Text of(String sql, Object... parameters) {
            return new Text(sql, List.of(parameters));
        }
    }

    /** Empty for NULL. The empty strings of all rows are one object. */
    public static String text(ResultSet row, int column) throws SQLException {
        String value = row.getString(column);
        return value == null || value.isEmpty() ? "" : value;
    }

    public static <T> List<List<T>> chunks(List<T> all, int size) {
        List<List<T>> chunks = new ArrayList<>();
        for (int first = 0; first < all.size(); first += size) {
            chunks.add(all.subList(first, Math.min(all.size(), first + size)));
        }
        return chunks;
    }

    /** Waits longer for answers, until the connection goes back to its pool. Others notice if the server is frozen. */
    public Sql patient() throws SQLException {
        connection.setNetworkTimeout(Runnable::run, PATIENT_MS);
        return this;
    }

    public <T> List<T> list(String query, List<?> parameters, Mapper<T> mapper) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            bind(statement, parameters);
            try (ResultSet rows = statement.executeQuery()) {
                List<T> all = new ArrayList<>();
                while (rows.next()) all.add(mapper.map(rows));
                return all;
            }
        }
    }

    /** Zero for no row or NULL. */
    public long number(String query, List<?> parameters) throws SQLException {
        List<Long> rows = list(query, parameters, row -> row.getLong(1));
        return rows.isEmpty() ? 0 : rows.get(0);
    }

    /** Returns the number of rows that matched. */
    public int update(String change, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(change)) {
            bind(statement, List.of(parameters));
            return statement.executeUpdate();
        }
    }

    public void execute(String text) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(text);
        }
    }

    /** Runs the statement for each list of parameters, in order and in few round trips. */
    public void batch(String change, List<List<?>> rows) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(change)) {
            for (List<List<?>> chunk : chunks(rows, BATCH_ROWS)) {
                for (List<?> parameters : chunk) {
                    bind(statement, parameters);
                    statement.addBatch();
                }
                statement.executeBatch();
            }
        }
    }

    private static void bind(PreparedStatement statement, List<?> parameters) throws SQLException {
        int position = 1;
        for (Object parameter : parameters) {
            if (parameter instanceof String text) statement.setString(position++, text);
            else if (parameter instanceof Boolean flag) statement.setBoolean(position++, flag);
            else statement.setLong(position++, ((Number) parameter).longValue());
        }
    }
}
