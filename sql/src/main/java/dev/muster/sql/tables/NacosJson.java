package dev.muster.sql.tables;

import dev.muster.config.Attributes;
import dev.muster.config.Config;
import dev.muster.config.Gray;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonObject;
import java.util.Objects;

/** The JSON in the columns {@code gray_rule} and {@code ext_info}. What cannot be read counts as empty. */
final class NacosJson {
    private NacosJson() {}

    static String rule(Gray gray) {
        return new JsonObject()
                .put("type", gray.type())
                .put("version", gray.version())
                .put("expr", gray.expression())
                .put("priority", gray.priority())
                .encode();
    }

    static Gray gray(String name, String rule) {
        JsonObject fields = parse(rule);
        // In the history the priority is a string.
        String priority = text(fields, "priority");
        return new Gray(
                name,
                text(fields, "type"),
                text(fields, "version"),
                text(fields, "expr"),
                priority.matches("-?\\d{1,10}") ? (int) Long.parseLong(priority) : 0);
    }

    /** What the history keeps of a version beside its columns. */
    static String extInfo(Config version) {
        JsonObject fields = new JsonObject();
        Attributes attributes = version.attributes();
        put(fields, "type", attributes.type());
        put(fields, "config_tags", attributes.tags());
        put(fields, "c_desc", attributes.description());
        put(fields, "c_use", attributes.use());
        put(fields, "effect", attributes.effect());
        put(fields, "c_schema", attributes.schema());
        put(fields, "src_user", version.author().user());
        Gray gray = version.gray();
        if (gray != null) fields.put("gray_name", gray.name()).put("gray_rule", rule(gray));
        return fields.encode();
    }

    static Attributes attributes(JsonObject extInfo, String appName, String encryptedDataKey) {
        return new Attributes(
                text(extInfo, "type"),
                appName,
                text(extInfo, "c_desc"),
                text(extInfo, "config_tags"),
                text(extInfo, "c_use"),
                text(extInfo, "effect"),
                text(extInfo, "c_schema"),
                encryptedDataKey);
    }

    static JsonObject parse(String json) {
        try {
            return !json.isEmpty() && Json.decodeValue(json) instanceof JsonObject fields ? fields : new JsonObject();
        } catch (DecodeException editedByHand) {
            return new JsonObject();
        }
    }

    static String text(JsonObject fields, String name) {
        return Objects.toString(fields.getValue(name), "");
    }

    private static void put(JsonObject fields, String name, String value) {
        if (!value.isEmpty()) fields.put(name, value);
    }
}
