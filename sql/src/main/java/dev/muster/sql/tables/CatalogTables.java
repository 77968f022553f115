package dev.muster.sql.tables;

import dev.muster.config.Capacity;
import dev.muster.config.ConfigIndex;
import dev.muster.config.Namespace;
import dev.muster.sql.jdbc.Layout;
import dev.muster.sql.jdbc.Sql;
import dev.muster.sql.jdbc.Sql.Text;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The namespaces and capacities. They are few, and always read whole. */
public final class CatalogTables {
    private static final String NAMESPACES = "tenant_info";
    private static final List<String> LIMITS = List.of("quota", "max_size", "max_aggr_count", "max_aggr_size");

    /**
     * Nacos fills in quotas by itself and by default enforces none, so only the rows that Muster wrote bind. It marks them in
     * this column, which every version of Nacos has and none reads or writes.
     */
    private static final String MARK_COLUMN = "max_history_count";

    private static final int MARK = Integer.MAX_VALUE;

    static final Map<String, List<String>> COLUMNS = Map.of(
            NAMESPACES,
            List.of("tenant_id", "tenant_name", "tenant_desc", "kp"),
            "tenant_capacity",
            List.of("tenant_id", "quota", "max_size", "max_aggr_count", "max_aggr_size", MARK_COLUMN),
            "group_capacity",
            List.of("group_id", "quota", "max_size", "max_aggr_count", "max_aggr_size", MARK_COLUMN));

    /** Nacos lists only the namespaces that have this in the column kp. */
    private static final String LISTED = "1";

    private CatalogTables() {}

    /** An index without configs. */
    public static ConfigIndex read(Sql sql, Layout layout) throws SQLException {
        ConfigIndex index = ConfigIndex.EMPTY;
        if (layout.has(NAMESPACES)) {
            for (Namespace namespace : sql.list(
                    "SELECT tenant_id, tenant_name, tenant_desc FROM " + NAMESPACES + " WHERE kp = ?",
                    List.of(LISTED),
                    row -> new Namespace(Sql.text(row, 1), Sql.text(row, 2), Sql.text(row, 3)))) {
                if (!namespace.id().isEmpty() && !namespace.id().equals(Namespace.PUBLIC))
                    index = index.with(namespace);
            }
        }
        for (Capacity.Kind kind : Capacity.Kind.values()) {
            if (!layout.has(table(kind))) continue;
            for (Capacity capacity : sql.list(
                    "SELECT " + keyColumn(kind) + ", " + String.join(", ", LIMITS) + ", " + MARK_COLUMN + " FROM "
                            + table(kind),
                    List.of(),
                    row -> new Capacity(
                            new Capacity.Scope(kind, Sql.text(row, 1)),
                            row.getLong(6) == MARK ? limit(row.getLong(2)) : 0,
                            row.getLong(6) == MARK ? limit(row.getLong(3)) : 0,
                            limit(row.getLong(4)),
                            limit(row.getLong(5))))) index = index.with(capacity);
        }
        return index;
    }

    static void put(Changes changes, Layout layout, Namespace namespace, boolean exists) throws SQLException {
        long now = System.currentTimeMillis();
        Map<String, Object> values = new HashMap<>(
                Map.of("tenant_name", namespace.name(), "tenant_desc", namespace.description(), "gmt_modified", now));
        if (exists) {
            changes.update(NAMESPACES, values, named(layout, namespace.id()));
        } else {
            values.putAll(
                    Map.of("kp", LISTED, "tenant_id", namespace.id(), "create_source", "nacos", "gmt_create", now));
            changes.insert(Changes.Phase.ROWS, NAMESPACES, values);
        }
    }

    static void remove(Changes changes, Layout layout, String namespace) {
        changes.delete(NAMESPACES, named(layout, namespace));
    }

    static void put(Changes changes, Layout layout, Capacity capacity, boolean exists) throws SQLException {
        Capacity.Kind kind = capacity.scope().kind();
        Text now = Text.of(layout.dialect().notBeforeNow());
        Map<String, Object> values = new HashMap<>(Map.of(
                "quota",
                capacity.quota(),
                "max_size",
                capacity.maxSize(),
                "max_aggr_count",
                capacity.maxAggrCount(),
                "max_aggr_size",
                capacity.maxAggrSize(),
                MARK_COLUMN,
                MARK,
                "gmt_modified",
                now));
        if (exists) {
            changes.update(
                    table(kind),
                    values,
                    Text.of(
                            layout.dialect().exactly(keyColumn(kind)),
                            capacity.scope().name()));
        } else {
            values.putAll(Map.of(keyColumn(kind), capacity.scope().name(), "gmt_create", now));
            changes.insert(Changes.Phase.ROWS, table(kind), values);
        }
    }

    private static Text named(Layout layout, String namespace) {
        return Text.of("kp = ? AND " + layout.dialect().exactly("tenant_id"), LISTED, namespace);
    }

    private static int limit(long unsigned) {
        return (int) Math.min(unsigned, Integer.MAX_VALUE);
    }

    private static String table(Capacity.Kind kind) {
        return kind == Capacity.Kind.NAMESPACE ? "tenant_capacity" : "group_capacity";
    }

    private static String keyColumn(Capacity.Kind kind) {
        return kind == Capacity.Kind.NAMESPACE ? "tenant_id" : "group_id";
    }
}
