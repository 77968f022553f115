package dev.muster.sql.tables;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import dev.muster.config.Author;
import dev.muster.config.Change;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigStore.HistoryPage;
import dev.muster.config.Gray;
import dev.muster.sql.jdbc.Dialect;
import dev.muster.sql.jdbc.Layout;
import dev.muster.sql.jdbc.Sql;
import dev.muster.sql.jdbc.Sql.Text;
import io.vertx.core.json.JsonObject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The history of all keys. Its ids rise, but leave gaps and may be committed out of order. */
public final class HistoryTable {
    static final String NAME = "his_config_info";
    public static final int ROWS_A_SCAN = 5000;
    private static final String NO_MIRROR = "COALESCE(src_user, '') <> '" + Tenancy.MIRROR_USER + "'";

    /** A row without its content. A mirror repeats a deletion for Nacos 2, and is no part of the history. */
    public record Entry(long id, ConfigKey key, String tenant, Change.Mark mark, boolean mirror) {
        public Part part() {
            return mark.grayName().equals(Gray.FORMAL) ? Part.FORMAL : Part.VARIANTS;
        }
    }

    private final Layout layout;
    private final String entries;
    private final String changes;

    HistoryTable(Layout layout) {
        this.layout = layout;
        // Nacos writes gmt_modified in the zone of its URL. In its oldest tables gmt_create is a day in 2010.
        String time =
                layout.dialect().toMs("CASE WHEN gmt_create < '2011-01-01' THEN gmt_modified ELSE gmt_create END");
        String common = "SELECT nid, op_type, " + layout.orEmpty(NAME, "gray_name") + ", " + time + ", src_user, ";
        entries = common + "md5, tenant_id, group_id, data_id FROM " + NAME + " WHERE ";
        changes = common + "src_ip, id, content, app_name, " + layout.orEmpty(NAME, "encrypted_data_key") + ", "
                + layout.orEmpty(NAME, "ext_info") + " FROM " + NAME + " WHERE ";
    }

    /** The first {@link #ROWS_A_SCAN} after {@code id} or within the ranges, which map first ids to last ones. */
    public List<Entry> after(Sql sql, long id, Map<Long, Long> ranges) throws SQLException {
        StringBuilder where = new StringBuilder("nid > " + id);
        ranges.forEach((first, last) -> where.append(" OR nid BETWEEN " + first + " AND " + last));
        return sql.list(entries + where + " ORDER BY nid LIMIT " + ROWS_A_SCAN, List.of(), HistoryTable::entry);
    }

    /** The {@link #ROWS_A_SCAN} before {@code id}, newest first. */
    public List<Entry> before(Sql sql, long id) throws SQLException {
        return sql.list(entries + "nid < ? ORDER BY nid DESC LIMIT " + ROWS_A_SCAN, List.of(id), HistoryTable::entry);
    }

    /** All entries of these keys, and under a loose collation some of others. */
    public List<Entry> of(Sql sql, Collection<ConfigKey> keys) throws SQLException {
        Text where = Tenancy.matching(keys);
        return sql.list(entries + where.sql() + " AND " + NO_MIRROR, where.parameters(), HistoryTable::entry);
    }

    public HistoryPage page(Sql sql, ConfigKey key, long skip, int limit) throws SQLException {
        Text where = exactly(key);
        long total = sql.number("SELECT COUNT(*) FROM " + NAME + " WHERE " + where.sql(), where.parameters());
        String page = where.sql() + " ORDER BY nid DESC LIMIT " + limit + " OFFSET " + skip;
        return new HistoryPage(
                (int) Math.min(total, Integer.MAX_VALUE),
                skip >= total ? List.of() : sql.list(changes + page, where.parameters(), HistoryTable::change));
    }

    public Optional<Change> change(Sql sql, ConfigKey key, long id) throws SQLException {
        Text where = exactly(key);
        return sql
                .list(changes + "nid = " + id + " AND " + where.sql(), where.parameters(), HistoryTable::change)
                .stream()
                .findAny();
    }

    /** Those that still exist, in no order. */
    public List<Change> changes(Sql sql, List<Long> ids) throws SQLException {
        return sql.list(changes + among(ids), List.of(), HistoryTable::change);
    }

    /** Whether any row may be from before that time. It needs only an index. */
    public boolean reachesBackTo(Sql sql, long timeMs) throws SQLException {
        String query = "SELECT 1 FROM " + NAME + " WHERE gmt_modified < "
                + layout.dialect().fromSeconds() + " LIMIT 1";
        return sql.number(query, List.of(Math.max(0, timeMs / 1000))) == 1;
    }

    public void delete(Sql sql, List<Long> ids) throws SQLException {
        sql.update("DELETE FROM " + NAME + " WHERE " + among(ids));
    }

    /** The columns of a change, without its key, id and times. Null if the table, from before 2.5, has no place for it. */
    @Nullable
    Map<String, Object> values(Change.Kind kind, Config version, Author author) {
        boolean knowsVariants = layout.has(NAME, "gray_name");
        if (version.gray() != null && !knowsVariants) return null;
        Map<String, Object> values = VersionTable.common(version, author);
        values.put(
                "op_type",
                switch (kind) {
                    case CREATE -> "I";
                    case UPDATE -> "U";
                    case DELETE -> "D";
                });
        if (knowsVariants) values.put("gray_name", version.grayName());
        if (layout.has(NAME, "publish_type")) values.put("publish_type", version.gray() == null ? "formal" : "gray");
        if (layout.has(NAME, "ext_info")) values.put("ext_info", NacosJson.extInfo(version));
        return values;
    }

    private Text exactly(ConfigKey key) {
        Dialect dialect = layout.dialect();
        Text roughly = Tenancy.matching(List.of(key));
        List<Object> parameters = new ArrayList<>(roughly.parameters());
        parameters.addAll(List.of(key.dataId(), key.group(), key.namespace()));
        return new Text(
                String.join(
                        " AND ",
                        roughly.sql(),
                        dialect.exactly("data_id"),
                        dialect.exactly("group_id"),
                        "(tenant_id = '' OR " + dialect.exactly("tenant_id") + ")",
                        NO_MIRROR),
                parameters);
    }

    private static String among(List<Long> ids) {
        return ids.stream().map(String::valueOf).collect(joining(", ", "nid IN (", ")"));
    }

    private static Entry entry(ResultSet row) throws SQLException {
        Change.Mark mark =
                new Change.Mark(kind(row), Sql.text(row, 6), Sql.text(row, 3), Math.floorDiv(row.getLong(4), 1000));
        return new Entry(
                row.getLong(1),
                Tenancy.key(row, 7),
                Sql.text(row, 7),
                mark,
                Sql.text(row, 5).equals(Tenancy.MIRROR_USER));
    }

    /** The row does not say when its version was made, so the version has the time of the change. */
    private static Change change(ResultSet row) throws SQLException {
        ByteString content = VersionTable.content(row, 8);
        JsonObject extInfo = NacosJson.parse(Sql.text(row, 11));
        String grayName = Sql.text(row, 3);
        Change.Kind kind = kind(row);
        Author author = new Author(Sql.text(row, 5), Sql.text(row, 6));
        long timeMs = row.getLong(4);
        Config version = new Config(
                row.getLong(7),
                content,
                Config.md5Of(content),
                NacosJson.attributes(extInfo, Sql.text(row, 9), Sql.text(row, 10)),
                kind == Change.Kind.CREATE ? author : new Author(NacosJson.text(extInfo, "src_user"), ""),
                timeMs,
                timeMs,
                grayName.isEmpty() ? null : NacosJson.gray(grayName, NacosJson.text(extInfo, "gray_rule")));
        return new Change(row.getLong(1), kind, version, author, timeMs);
    }

    private static Change.Kind kind(ResultSet row) throws SQLException {
        return switch (Sql.text(row, 2).strip()) {
            case "I" -> Change.Kind.CREATE;
            case "D" -> Change.Kind.DELETE;
            default -> Change.Kind.UPDATE;
        };
    }
}
