package dev.muster.sql.tables;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.muster.config.Attributes;
import dev.muster.config.Author;
import dev.muster.config.Config;
import dev.muster.config.Gray;
import dev.muster.sql.jdbc.Layout;
import dev.muster.sql.jdbc.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The tables that hold current versions. Of those that have a variant, the first counts. */
enum VersionTable {
    FORMAL("config_info", "", ""),
    /** Since Nacos 2.5. */
    GRAY("config_info_gray", "gray_name", "gray_rule"),
    /** This and the next are from before Nacos 2.5, which goes on writing them where they exist. */
    BETA("config_info_beta", "", "beta_ips"),
    TAG("config_info_tag", "tag_id", "");

    static final String TAGS = "config_tags_relation";

    private final String table;
    private final String nameColumn;
    private final String ruleColumn;

    VersionTable(String table, String nameColumn, String ruleColumn) {
        this.table = table;
        this.nameColumn = nameColumn;
        this.ruleColumn = ruleColumn;
    }

    static boolean isNamed(String table) {
        return Arrays.stream(values()).anyMatch(one -> one.table.equals(table));
    }

    String table() {
        return table;
    }

    boolean isOld() {
        return this == BETA || this == TAG;
    }

    boolean canHold(@Nullable Gray gray) {
        if (gray == null) return this == FORMAL;
        return this == GRAY || (isOld() && gray.equals(gray(gray.expression(), gray.expression())));
    }

    /** What {@link #read} reads. The first six are those of {@link #summary}. */
    String columns(Layout layout, boolean summed) {
        return summary(layout, summed) + ", " + layout.dialect().toMs("gmt_create") + ", "
                + layout.dialect().toMs("gmt_modified") + ", " + String.join(", ", served(layout));
    }

    /**
     * The id, the key, a checksum of all that is served from the row, and the tags. The column md5 is not served, since
     * an edit by hand leaves it as it was.
     */
    String summary(Layout layout, boolean summed) {
        List<String> values = new ArrayList<>(List.of("id", "tenant_id", "gmt_create", "gmt_modified"));
        served(layout).stream().filter(column -> !column.equals("''")).forEach(values::add);
        String tags = this == FORMAL && layout.has(TAGS)
                ? "(SELECT " + layout.dialect().joined("tag_name", "nid") + " FROM " + TAGS
                        + " tags WHERE tags.id = config_info.id)"
                : "''";
        return "id, tenant_id, group_id, data_id, " + (summed ? layout.dialect().checksum(values) : "0") + ", " + tags;
    }

    /** Changes whenever Nacos writes the row, and needs no content. */
    List<String> stamp() {
        return List.of("id", "md5", "gmt_modified", this == BETA ? ruleColumn : nameColumn);
    }

    Row read(ResultSet row, long checksum) throws SQLException {
        ByteString content = content(row, 9);
        // Early versions of Nacos left the type NULL, and later ones serve that as text.
        Attributes attributes = new Attributes(
                Objects.toString(row.getString(14), "text").intern(),
                Sql.text(row, 10),
                Sql.text(row, 15),
                Sql.text(row, 6),
                Sql.text(row, 16),
                Sql.text(row, 17),
                Sql.text(row, 18),
                Sql.text(row, 11));
        Config config = new Config(
                row.getLong(1),
                content,
                Config.md5Of(content),
                attributes,
                new Author(Sql.text(row, 12).intern(), Sql.text(row, 13).intern()),
                row.getLong(7),
                row.getLong(8),
                gray(Sql.text(row, 19), Sql.text(row, 20)));
        return new Row(this, Tenancy.key(row, 2), Sql.text(row, 2), config, checksum);
    }

    /** Both drivers hand over a new array with the text in UTF-8. */
    static ByteString content(ResultSet row, int column) throws SQLException {
        byte[] bytes = row.getBytes(column);
        return bytes == null ? ByteString.EMPTY : UnsafeByteOperations.unsafeWrap(bytes);
    }

    /** The columns that every version has, here and in the history. */
    static Map<String, Object> common(Config version, Author author) {
        Map<String, Object> values = new LinkedHashMap<>(32);
        values.put("content", version.content().toStringUtf8());
        values.put("md5", version.md5());
        values.put("app_name", version.attributes().appName());
        values.put("encrypted_data_key", version.attributes().encryptedDataKey());
        values.put("src_user", author.user());
        values.put("src_ip", author.ip());
        return values;
    }

    /** The columns of a version, without its key and times. */
    Map<String, Object> values(Config version, Author author) {
        Map<String, Object> values = common(version, author);
        Gray gray = version.gray();
        if (gray == null) {
            Attributes attributes = version.attributes();
            values.put("type", attributes.type());
            values.put("c_desc", attributes.description());
            values.put("c_use", attributes.use());
            values.put("effect", attributes.effect());
            values.put("c_schema", attributes.schema());
        } else if (this == GRAY) {
            values.put(nameColumn, gray.name());
            values.put(ruleColumn, NacosJson.rule(gray));
        } else {
            values.put(this == BETA ? ruleColumn : nameColumn, gray.expression());
        }
        return values;
    }

    private List<String> served(Layout layout) {
        List<String> columns = new ArrayList<>();
        for (String column : List.of(
                "content",
                "app_name",
                "encrypted_data_key",
                "src_user",
                "src_ip",
                "type",
                "c_desc",
                "c_use",
                "effect",
                "c_schema",
                nameColumn,
                ruleColumn)) columns.add(layout.orEmpty(table, column));
        return columns;
    }

    private @Nullable Gray gray(String name, String rule) {
        return switch (this) {
            case FORMAL -> null;
            case GRAY -> NacosJson.gray(name, rule);
            case BETA -> Gray.beta(List.of(rule));
            case TAG -> Gray.tag(name);
        };
    }
}
