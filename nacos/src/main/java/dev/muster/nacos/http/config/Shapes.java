package dev.muster.nacos.http.config;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.protobuf.ByteString;
import dev.muster.config.Attributes;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.Gray;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.wire.Json;
import java.io.IOException;
import java.util.function.Function;

/** The parts that the replies of several config routes have in common. */
final class Shapes {
    static final ByteString TRUE = ByteString.copyFromUtf8("true");
    static final ByteString NULL = ByteString.copyFromUtf8("null");

    private Shapes() {}

    static void summary(JsonGenerator out, Api api, ConfigKey key, Config formal) throws IOException {
        summary(out, api, formal.id(), key, formal, formal.attributes().type());
    }

    /** Which config this is, and which version. Ids are text, because JavaScript's numbers are too short. */
    static void summary(JsonGenerator out, Api api, long id, ConfigKey key, Config config, String type)
            throws IOException {
        out.writeStringField("id", Long.toString(id));
        out.writeStringField(api == Api.V3 ? "namespaceId" : "tenant", key.namespace());
        out.writeStringField(api.configGroup(), key.group());
        out.writeStringField("dataId", key.dataId());
        out.writeStringField("md5", config.md5());
        out.writeStringField("type", type);
        out.writeStringField("appName", config.attributes().appName());
    }

    /** What the summary leaves out, but for the content. */
    static void details(JsonGenerator out, Config config) throws IOException {
        Attributes attributes = config.attributes();
        out.writeStringField("desc", attributes.description());
        out.writeStringField("configTags", attributes.tags());
        out.writeStringField("use", attributes.use());
        out.writeStringField("effect", attributes.effect());
        out.writeStringField("schema", attributes.schema());
        out.writeStringField("createUser", config.author().user());
        out.writeStringField("createIp", config.author().ip());
        times(out, config.createdMs(), config.modifiedMs());
    }

    static void times(JsonGenerator out, long createdMs, long modifiedMs) throws IOException {
        out.writeNumberField("createTime", createdMs);
        out.writeNumberField("modifyTime", modifiedMs);
    }

    /** Nacos gives a rule as JSON inside a string. */
    static String rule(Gray gray) {
        return Json.object(out -> {
                    out.writeStringField("type", gray.type());
                    out.writeStringField("version", gray.version());
                    out.writeStringField("expr", gray.expression());
                    out.writeNumberField("priority", gray.priority());
                })
                .toStringUtf8();
    }

    static <T> Json.Writer objects(Iterable<T> items, Function<T, Json.Writer> members) {
        return out -> {
            for (T item : items) {
                out.writeStartObject();
                members.apply(item).write(out);
                out.writeEndObject();
            }
        };
    }

    static ByteString array(Json.Writer elements) {
        return Json.value(out -> {
            out.writeStartArray();
            elements.write(out);
            out.writeEndArray();
        });
    }
}
