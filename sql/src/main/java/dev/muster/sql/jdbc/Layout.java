package dev.muster.sql.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tables and columns that one database has, and what they can hold. Immutable. */
public final class Layout {
    /** More than the text of any of our statements. */
    private static final int STATEMENT_BYTES = 4096;

    /** @param width zero if there is no limit */
    private record Column(String table, String name, long width, boolean inBytes, String charset, String comment) {
        boolean threeByte() {
            return charset.equals("utf8") || charset.equals("utf8mb3");
        }
    }

    private final Dialect dialect;
    private final Map<String, Map<String, Column>> tables = new HashMap<>();
    private final Map<String, String> indexHints = new HashMap<>();
    private final long maxStatementBytes;

    public Layout(Sql sql) throws SQLException {
        dialect = sql.dialect();
        List<Column> columns = sql.list(
                dialect.columns(),
                List.of(),
                row -> new Column(
                        Sql.text(row, 1),
                        Sql.text(row, 2).toLowerCase(Locale.ROOT),
                        row.getLong(3),
                        row.getBoolean(4),
                        Sql.text(row, 5),
                        Sql.text(row, 6)));
        for (Column column : columns) {
            tables.computeIfAbsent(column.table, table -> new HashMap<>()).put(column.name, column);
        }
        sql.list(dialect.indexHints(), List.of(), row -> Map.entry(Sql.text(row, 1), Sql.text(row, 2)))
                .forEach(hint -> indexHints.put(hint.getKey(), hint.getValue()));
        maxStatementBytes = sql.number("SELECT " + dialect.maxStatementBytes(), List.of());
    }

    public Dialect dialect() {
        return dialect;
    }

    public boolean has(String table) {
        return tables.containsKey(table);
    }

    public boolean has(String table, String column) {
        return column(table, column) != null;
    }

    /** What to select for a column that older versions of Nacos lack. */
    public String orEmpty(String table, String column) {
        return has(table, column) ? column : "''";
    }

    public String comment(String table, String name) {
        Column column = column(table, name);
        return column == null ? "" : column.comment;
    }

    public String indexHint(String table) {
        return indexHints.getOrDefault(table, "");
    }

    /** Why the table could not give these values back as they are, or null. A column that it lacks can hold "". */
    public @Nullable String misfit(String table, Map<String, Object> values) {
        if (!has(table))
            return "the database has no table " + table + "; conf/" + dialect.platform() + "-schema.sql makes it";
        long chars = 0;
        for (Map.Entry<String, Object> value : values.entrySet()) {
            if (!(value.getValue() instanceof String text) || text.isEmpty()) continue;
            Column column = column(table, value.getKey());
            String why = column == null
                    ? "the database's table " + table + " has no column " + value.getKey() + "; upgrade its schema"
                    : misfit(column, text);
            if (why != null) return why;
            chars += text.length();
        }
        if (surelyFits(1, chars)) return null;
        long bytes = STATEMENT_BYTES;
        for (Object value : values.values()) if (value instanceof String text) bytes += text.getBytes(UTF_8).length;
        return bytes < maxStatementBytes
                ? null
                : "the row needs a statement of %d bytes, but the database's max_allowed_packet is %d"
                        .formatted(bytes, maxStatementBytes);
    }

    /** Whether the server takes a statement about that many rows of that many characters, whichever they are. */
    public boolean surelyFits(int rows, long charsEach) {
        return rows * (3 * charsEach + STATEMENT_BYTES) < maxStatementBytes;
    }

    /** The statement that lets a MySQL table hold any character, and tell capitals from small letters. */
    public static String conversion(String table) {
        return "ALTER TABLE " + table + " CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";
    }

    private @Nullable String misfit(Column column, String text) {
        if (column.width > 0 && 3L * text.length() > column.width) {
            int length = column.inBytes ? text.getBytes(UTF_8).length : text.codePointCount(0, text.length());
            if (length > column.width) {
                return "the database's column %s.%s holds at most %d %s, and the value has %d"
                        .formatted(
                                column.table,
                                column.name,
                                column.width,
                                column.inBytes ? "bytes" : "characters",
                                length);
            }
        }
        if (dialect == Dialect.POSTGRESQL && text.indexOf(0) >= 0) {
            return "PostgreSQL cannot store the character NUL, which the value for " + column.name + " has";
        }
        if (column.threeByte() && text.codePointCount(0, text.length()) < text.length()) {
            return "the database's column %s.%s has the 3-byte charset %s, which cannot hold emoji or other characters beyond U+FFFF; mend it with: %s"
                    .formatted(column.table, column.name, column.charset, conversion(column.table));
        }
        return null;
    }

    private @Nullable Column column(String table, String name) {
        return tables.getOrDefault(table, Map.of()).get(name);
    }
}
