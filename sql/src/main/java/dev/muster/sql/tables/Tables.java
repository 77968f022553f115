package dev.muster.sql.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.muster.config.ConfigKey;
import dev.muster.sql.jdbc.Dialect;
import dev.muster.sql.jdbc.Layout;
import dev.muster.sql.jdbc.Sql;
import dev.muster.sql.jdbc.Sql.Text;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;

/** Reads the current versions of one database, as it was laid out when this was made. Immutable. */
public final class Tables {
    public static final int KEYS_A_QUERY = 250;
    private static final int ROWS_A_SCAN = 5000;

    /**
     * Nacos's two switches for what earlier versions of it wrote. Both are on unless the operator says otherwise.
     *
     * @param emptyTenant whether rows under the empty tenant count
     * @param oldGrayTables whether the tables from before 2.5 count once their successor exists
     */
    public record Compatibility(boolean emptyTenant, boolean oldGrayTables) {}

    /** What changes whenever Nacos or Muster writes. */
    public record Pulse(boolean readOnly, long lastChange, Sums sums) {}

    /** Checksums of the tables that keep no history. */
    public record Sums(long catalog, long accounts, long oldVariants) {}

    private record Summary(long id, ConfigKey key, long checksum) {}

    private final Layout layout;
    private final Tenancy tenancy;
    private final HistoryTable history;
    private final Map<VersionTable, String> selects = new EnumMap<>(VersionTable.class);
    private final Map<VersionTable, String> lockingSelects = new EnumMap<>(VersionTable.class);
    private final String pulse;

    public Tables(Sql sql, Layout layout, Compatibility compatibility) throws SQLException {
        for (String needed : List.of(VersionTable.FORMAL.table(), HistoryTable.NAME)) {
            if (!layout.has(needed)) throw new SQLException("it has no table " + needed + " that this user may see");
        }
        this.layout = layout;
        tenancy = compatibility.emptyTenant ? Tenancy.detect(sql, layout) : Tenancy.PUBLIC_ONLY;
        history = new HistoryTable(layout);
        boolean old = compatibility.oldGrayTables || !layout.has(VersionTable.GRAY.table());
        Map<String, List<String>> oldStamps = new HashMap<>();
        for (VersionTable table : VersionTable.values()) {
            if (!layout.has(table.table()) || (table.isOld() && !old)) continue;
            String from = " FROM " + table.table() + layout.indexHint(table.table()) + " WHERE ";
            selects.put(table, "SELECT " + table.columns(layout, true) + from);
            lockingSelects.put(table, "SELECT " + table.columns(layout, false) + from);
            if (table.isOld()) oldStamps.put(table.table(), table.stamp());
        }
        pulse = "SELECT " + layout.dialect().readOnly() + ", (SELECT MAX(nid) FROM " + HistoryTable.NAME + "), "
                + sum(CatalogTables.COLUMNS) + ", " + sum(AccountTables.COLUMNS) + ", " + sum(oldStamps);
    }

    public Layout layout() {
        return layout;
    }

    public Tenancy tenancy() {
        return tenancy;
    }

    public HistoryTable history() {
        return history;
    }

    public Pulse pulse(Sql sql) throws SQLException {
        return sql.list(
                        pulse,
                        List.of(),
                        row -> new Pulse(
                                row.getBoolean(1),
                                row.getLong(2),
                                new Sums(row.getLong(3), row.getLong(4), row.getLong(5))))
                .get(0);
    }

    /** Has an entry for each key. */
    public Map<ConfigKey, KeyRows> read(Sql sql, Collection<ConfigKey> keys, Part part) throws SQLException {
        return read(sql, keys, Set.of(part), false);
    }

    /** As {@link #read}, and nobody else can change the rows that exist until the transaction ends. */
    Map<ConfigKey, KeyRows> lock(Sql sql, Collection<ConfigKey> keys, Set<Part> parts) throws SQLException {
        return read(sql, keys, parts, true);
    }

    /** {@link KeyRows#checksum} of every key, worked out by the database. It is of no one moment. */
    public Map<ConfigKey, Long> checksums(Sql sql, Part part) throws SQLException {
        Map<ConfigKey, Long> sums = new HashMap<>();
        for (VersionTable table : tables(Set.of(part))) {
            String query = "SELECT " + table.summary(layout, true) + " FROM " + table.table()
                    + " WHERE id > ? AND tenant_id IS NOT NULL AND group_id IS NOT NULL" + living()
                    + " ORDER BY id LIMIT " + ROWS_A_SCAN;
            long after = Long.MIN_VALUE;
            List<Summary> page;
            do {
                page = sql.list(
                        query, List.of(after), row -> new Summary(row.getLong(1), Tenancy.key(row, 2), share(row)));
                for (Summary sum : page) {
                    sums.merge(sum.key, sum.checksum, Long::sum);
                    after = sum.id;
                }
            } while (page.size() == ROWS_A_SCAN);
        }
        return sums;
    }

    Set<VersionTable> inUse() {
        return selects.keySet();
    }

    private Map<ConfigKey, KeyRows> read(Sql sql, Collection<ConfigKey> keys, Set<Part> parts, boolean lock)
            throws SQLException {
        Map<ConfigKey, KeyRows> found = new HashMap<>();
        for (ConfigKey key : keys) found.put(key, new KeyRows(key, tenancy));
        for (VersionTable table : tables(parts)) {
            for (List<ConfigKey> chunk : Sql.chunks(List.copyOf(keys), KEYS_A_QUERY)) {
                Text where = Tenancy.matching(chunk);
                String query = (lock ? lockingSelects : selects).get(table)
                        + where.sql()
                        + living()
                        + (lock ? " FOR UPDATE" : "");
                Set<ConfigKey> asked = Set.copyOf(chunk);
                for (Row row : sql.list(query, where.parameters(), result -> table.read(result, share(result)))) {
                    if (asked.contains(row.key()))
                        requireNonNull(found.get(row.key())).add(row);
                }
            }
        }
        return found;
    }

    /** Never zero. What a row under the empty tenant means depends on the tenancy, so its checksum does too. */
    private long share(ResultSet row) throws SQLException {
        int meaning = Sql.text(row, 2).isEmpty() && tenancy == Tenancy.EMPTY ? 3 : 1;
        CRC32 tags = new CRC32();
        tags.update(Sql.text(row, 6).getBytes(UTF_8));
        return (row.getLong(5) ^ tags.getValue()) + ((long) meaning << 32);
    }

    private String living() {
        return tenancy == Tenancy.PUBLIC_ONLY ? " AND tenant_id <> ''" : "";
    }

    private List<VersionTable> tables(Set<Part> parts) {
        List<VersionTable> tables = new ArrayList<>();
        for (VersionTable table : selects.keySet()) {
            if (parts.contains(table == VersionTable.FORMAL ? Part.FORMAL : Part.VARIANTS)) tables.add(table);
        }
        return tables;
    }

    private String sum(Map<String, List<String>> columnsByTable) {
        Dialect dialect = layout.dialect();
        StringBuilder sum = new StringBuilder("0");
        columnsByTable.forEach((table, columns) -> {
            if (layout.has(table))
                sum.append(" + (SELECT COALESCE(SUM(" + dialect.checksum(columns) + "), 0) FROM " + table + ")");
        });
        return sum.toString();
    }
}
