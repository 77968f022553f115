package dev.muster.sql.tables;

import dev.muster.config.Author;
import dev.muster.config.Change;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigRefusedException;
import dev.muster.sql.jdbc.Dialect;
import dev.muster.sql.jdbc.Sql.Text;
import dev.muster.sql.tables.Changes.Phase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns what happens to the versions of one key into statements, given its locked rows. */
record VersionWrites(Changes changes, Tables tables, ConfigKey key, KeyRows rows) {
    enum Origin {
        /** The database dates it. */
        PUBLISHED,
        /** As published, with tags of its own. Those are always written: the old ones were read without a lock. */
        PUBLISHED_WITH_TAGS,
        /** It keeps its times. */
        LOADED
    }

    void put(Config next, Origin origin) throws SQLException {
        boolean held = false;
        for (VersionTable table : tables.inUse()) {
            List<Row> twins = rows.twins(table, next.grayName());
            if (!table.canHold(next.gray())) {
                twins.forEach(this::delete);
                continue;
            }
            held = true;
            for (String tenant : tables.tenancy().written(key, twins)) {
                Row row = twins.stream()
                        .filter(twin -> twin.tenant().equals(tenant))
                        .findAny()
                        .orElse(null);
                put(table, tenant, row, next, origin);
            }
        }
        if (!held)
            throw new ConfigRefusedException("the database has no table for the variant '" + next.grayName() + "'");
        // A version that the history cannot hold could never be replaced or deleted.
        Map<String, Object> past = tables.history().values(Change.Kind.UPDATE, next, next.author());
        if (past != null) changes.check(HistoryTable.NAME, past);
    }

    void remove(String grayName) {
        for (Row row : rows.all()) if (row.config().grayName().equals(grayName)) delete(row);
    }

    /** Records a change that is made now. */
    void record(Change.Kind kind, Config version, Author author) throws SQLException {
        Text now = Text.of("NOW()");
        Text modified = Text.of(dialect().notBeforeNow());
        if (author.user().equals(Tenancy.MIRROR_USER)) {
            throw new ConfigRefusedException("Nacos reserves the user name " + Tenancy.MIRROR_USER);
        }
        for (Row row : rows.all()) {
            // An original under the other tenant that was not the one served is about to go as well.
            Config other = row.config();
            if (kind != Change.Kind.CREATE
                    && !row.isMirror()
                    && !row.table().isOld()
                    && other.grayName().equals(version.grayName())
                    && !other.md5().equals(version.md5()))
                record(row.tenant(), kind, other, author, other.id(), now, modified);
        }
        Object id = kind == Change.Kind.CREATE ? currentId(version) : version.id();
        String original = tables.tenancy().original(key);
        record(original, kind, version, author, id, now, modified);
        // A live Nacos learns of a deletion only from a history row under the tenant that it serves.
        if (kind == Change.Kind.DELETE && Tenancy.isDefault(key) && tables.tenancy() == Tenancy.BOTH) {
            record("", kind, version, new Author(Tenancy.MIRROR_USER, author.ip()), id, now, modified);
        }
    }

    /** Records a change that was made in another store. */
    void record(Change past) throws SQLException {
        Text time = at(past.timeMs());
        record(
                tables.tenancy().original(key),
                past.kind(),
                past.config(),
                past.author(),
                currentId(past.config()),
                time,
                time);
    }

    private void record(
            String tenant, Change.Kind kind, Config version, Author author, Object id, Text created, Text modified)
            throws SQLException {
        Map<String, Object> values = tables.history().values(kind, version, author);
        if (values == null) return;
        values.put("id", id);
        values.put("gmt_create", created);
        values.put("gmt_modified", modified);
        changes.insert(Phase.HISTORY, HistoryTable.NAME, keyed(values, tenant));
    }

    private void put(VersionTable table, String tenant, @Nullable Row row, Config next, Origin origin)
            throws SQLException {
        Tenancy tenancy = tables.tenancy();
        boolean mirror = tenancy.marksMirrors() && !tenant.equals(tenancy.original(key));
        Map<String, Object> values = table.values(
                next, mirror ? new Author(Tenancy.MIRROR_USER, next.author().ip()) : next.author());
        Text now = Text.of(dialect().notBeforeNow());
        values.put("gmt_modified", origin == Origin.LOADED ? at(next.modifiedMs()) : now);
        // A version that is new has no id yet.
        if (origin == Origin.LOADED || row == null) {
            values.put("gmt_create", origin == Origin.LOADED || next.id() != 0 ? at(next.createdMs()) : now);
        }
        if (row == null) changes.insert(Phase.ROWS, table.table(), keyed(values, tenant));
        else changes.update(table.table(), values, byId(row));

        String tags = next.attributes().tags();
        String oldTags = row == null ? "" : row.config().attributes().tags();
        if (origin != Origin.PUBLISHED_WITH_TAGS && tags.equals(oldTags)) return;
        if (row != null) deleteTags(row);
        if (tags.isEmpty()) return;
        Object id = row != null ? row.config().id() : idIn(table, tenant, Text.of(""));
        for (String tag : new LinkedHashSet<>(List.of(tags.split(",", -1)))) {
            Map<String, Object> relation = new HashMap<>(Map.of("id", id, "tag_name", tag, "tag_type", ""));
            changes.insert(Phase.TAGS, VersionTable.TAGS, keyed(relation, tenant));
        }
    }

    private void delete(Row row) {
        changes.delete(row.table().table(), byId(row));
        deleteTags(row);
    }

    private void deleteTags(Row row) {
        if (row.table() == VersionTable.FORMAL && tables.layout().has(VersionTable.TAGS)) {
            changes.delete(VersionTable.TAGS, byId(row));
        }
    }

    /** The id of the row that has the version's name once this transaction has written its rows, or 0. */
    private Object currentId(Config version) {
        String tenant = tables.tenancy().original(key);
        if (version.gray() == null) return idIn(VersionTable.FORMAL, tenant, Text.of(""));
        if (!tables.inUse().contains(VersionTable.GRAY)) return 0;
        return idIn(VersionTable.GRAY, tenant, Text.of(" AND gray_name = ?", version.grayName()));
    }

    private Text idIn(VersionTable table, String tenant, Text more) {
        List<Object> parameters = new ArrayList<>(List.of(key.dataId(), key.group(), tenant));
        parameters.addAll(more.parameters());
        return new Text(
                "COALESCE((SELECT id FROM " + table.table() + " WHERE data_id = ? AND group_id = ? AND tenant_id = ?"
                        + more.sql() + "), 0)",
                parameters);
    }

    private Map<String, Object> keyed(Map<String, Object> values, String tenant) {
        values.put("data_id", key.dataId());
        values.put("group_id", key.group());
        values.put("tenant_id", tenant);
        return values;
    }

    /** In whole seconds, since MySQL would round a fraction and MariaDB cut it off. */
    private Text at(long timeMs) {
        return Text.of(dialect().fromSeconds(), Math.max(1, Math.floorDiv(timeMs, 1000)));
    }

    private Dialect dialect() {
        return tables.layout().dialect();
    }

    private static Text byId(Row row) {
        return Text.of(Shape.Update.BY_ID, row.config().id());
    }
}
