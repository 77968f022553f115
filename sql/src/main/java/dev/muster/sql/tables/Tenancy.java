package dev.muster.sql.tables;

import dev.muster.config.Author;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.Namespace;
import dev.muster.sql.jdbc.Layout;
import dev.muster.sql.jdbc.Sql;
import dev.muster.sql.jdbc.Sql.Text;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Under which tenant a database keeps the default namespace. Nodes may disagree for a moment, so a write also brings along
 * whichever row the key has under the other tenant.
 */
public enum Tenancy {
    /** As Nacos 2 does. */
    EMPTY("the empty tenant"),
    /** As Nacos 3.0 does: under {@code public}, with a mirror under the empty tenant. */
    BOTH("'public' and the empty tenant"),
    PUBLIC("'public'"),
    /** As Nacos 3 does when told not to be compatible: rows under the empty tenant are dead. */
    PUBLIC_ONLY("'public' alone");

    /** The author by which Nacos 3 marks a mirror. */
    static final String MIRROR_USER = "nacos_namespace_migrate";

    /** The comment on {@code config_info.tenant_id} in our own schema, where no Nacos 2 is to be expected. */
    private static final String OWN_SCHEMA = "The default namespace is public";

    /** What we write is dated up to a second ahead. */
    static final long ROUNDING_MS = 1000;

    private final String description;

    Tenancy(String description) {
        this.description = description;
    }

    public String describe() {
        return description;
    }

    /** Nacos 2.5 and 3 have the same tables, so only the rows tell them apart. */
    static Tenancy detect(Sql sql, Layout layout) throws SQLException {
        if (!layout.has(VersionTable.GRAY.table())) return EMPTY;
        boolean empty = exists(sql, "tenant_id = ''");
        if (!exists(sql, "tenant_id = 'public'")) {
            if (empty) return EMPTY;
            return layout.comment("config_info", "tenant_id").equals(OWN_SCHEMA) ? PUBLIC : BOTH;
        }
        if (!empty) return PUBLIC;
        if (exists(sql, "tenant_id IN ('', 'public') AND src_user = '" + MIRROR_USER + "'")) return BOTH;
        String unmirrored =
                "tenant_id = '' AND NOT EXISTS (SELECT 1 FROM config_info twin WHERE twin.tenant_id = 'public'"
                        + " AND twin.data_id = config_info.data_id AND twin.group_id = config_info.group_id)";
        return exists(sql, unmirrored) ? EMPTY : BOTH;
    }

    /** Reads {@code tenant_id, group_id, data_id}, from column {@code first} on. */
    static ConfigKey key(ResultSet row, int first) throws SQLException {
        String tenant = Sql.text(row, first);
        return new ConfigKey(
                tenant.isEmpty() ? Namespace.PUBLIC : tenant.intern(),
                Sql.text(row, first + 1).intern(),
                Sql.text(row, first + 2));
    }

    /** Matches the rows of these keys, and under a loose collation some others. */
    static Text matching(Collection<ConfigKey> keys) {
        Map<ConfigKey, List<String>> groups = new LinkedHashMap<>();
        for (ConfigKey key : keys) {
            groups.computeIfAbsent(new ConfigKey(key.namespace(), key.group(), ""), group -> new ArrayList<>())
                    .add(key.dataId());
        }
        StringJoiner text = new StringJoiner(" OR ", "(", ")");
        List<Object> parameters = new ArrayList<>();
        groups.forEach((group, dataIds) -> {
            text.add("(data_id IN (?" + ", ?".repeat(dataIds.size() - 1) + ") AND group_id = ? AND tenant_id "
                    + (isDefault(group) ? "IN ('', ?))" : "= ?)"));
            parameters.addAll(dataIds);
            parameters.addAll(List.of(group.group(), group.namespace()));
        });
        return new Text(text.toString(), parameters);
    }

    static boolean isDefault(ConfigKey key) {
        return key.namespace().equals(Namespace.PUBLIC);
    }

    /** The tenant of the row that counts, and of its history. */
    String original(ConfigKey key) {
        return this == EMPTY && isDefault(key) ? "" : key.namespace();
    }

    /** The tenants to write, the original's first. */
    List<String> written(ConfigKey key, List<Row> twins) {
        String original = original(key);
        boolean both = isDefault(key)
                && (this == BOTH || twins.stream().anyMatch(row -> !row.tenant().equals(original)));
        return both ? List.of(original, original.isEmpty() ? Namespace.PUBLIC : "") : List.of(original);
    }

    /** A mirror in a database of Nacos 2 would make it look like one of Nacos 3. */
    boolean marksMirrors() {
        return this != EMPTY;
    }

    /** The version that one table's rows for one key and variant stand for. */
    @Nullable
    Config served(List<Row> twins) {
        Row empty = null;
        Row named = null;
        for (Row row : twins) {
            if (row.tenant().isEmpty()) empty = row;
            else named = row;
        }
        if (empty == null) return named == null ? null : unmarked(named);
        if (named == null) return empty.isMirror() && this != EMPTY ? null : unmarked(empty);
        Config winner = unmarked(prefersNamed(empty, named) ? named : empty);
        return winner.withId((this == EMPTY ? empty : named).config().id());
    }

    /**
     * Two originals mean that two versions of Nacos have written. Nacos 3 then copies the later over the earlier, by the
     * database's own clock, so any other choice here would be undone.
     */
    private boolean prefersNamed(Row empty, Row named) {
        if (empty.isMirror() || named.isMirror()) return empty.isMirror();
        return this != EMPTY && named.config().modifiedMs() > empty.config().modifiedMs() + ROUNDING_MS;
    }

    private static Config unmarked(Row row) {
        Config config = row.config();
        if (!row.isMirror()) return config;
        return new Config(
                config.id(),
                config.content(),
                config.md5(),
                config.attributes(),
                new Author("", config.author().ip()),
                config.createdMs(),
                config.modifiedMs(),
                config.gray());
    }

    private static boolean exists(Sql sql, String condition) throws SQLException {
        return sql.number("SELECT 1 FROM config_info WHERE " + condition + " LIMIT 1", List.of()) == 1;
    }
}
