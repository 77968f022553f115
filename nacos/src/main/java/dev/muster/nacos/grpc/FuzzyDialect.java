package dev.muster.nacos.grpc;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.muster.access.Resource;
import dev.muster.nacos.grpc.fuzzy.FuzzyPattern;
import dev.muster.nacos.grpc.fuzzy.Notice;
import dev.muster.nacos.wire.NameRule;
import java.io.IOException;
import java.util.stream.Stream;

/** The two spellings of fuzzy watch. */
enum FuzzyDialect {
    CONFIG("ConfigFuzzyWatch", "groupKey", "changeType", "_CONFIG"),
    NAMING("NamingFuzzyWatch", "serviceKey", "changedType", "_SERVICE");

    private final String stem;
    private final String keyMember;
    private final String changeMember;
    private final String changeSuffix;

    FuzzyDialect(String stem, String keyMember, String changeMember, String changeSuffix) {
        this.stem = stem;
        this.keyMember = keyMember;
        this.changeMember = changeMember;
        this.changeSuffix = changeSuffix;
    }

    String stem() {
        return stem;
    }

    /** Nothing if no server would have sent this text. */
    Stream<Resource> parse(String key) {
        if (this == NAMING) {
            String[] parts = key.split("@@", 3);
            return parts.length == 3
                    ? Stream.of(new Resource(Resource.Kind.SERVICE, parts[0], parts[1], parts[2]))
                    : Stream.empty();
        }
        String[] parts = key.split("\\+", 3);
        String namespace = parts.length == 3 ? parts[2] : NameRule.DEFAULT_NAMESPACE;
        return parts.length > 1
                ? Stream.of(new Resource(Resource.Kind.CONFIG, namespace, parts[1], parts[0]))
                : Stream.empty();
    }

    Message push(long id, FuzzyPattern pattern, Notice notice) {
        return switch (notice.kind()) {
            case FIRST_BATCH -> sync(id, pattern, notice, "FUZZY_WATCH_INIT_NOTIFY");
            case COMPLETE -> sync(id, pattern, notice, "FINISH_FUZZY_WATCH_INIT_NOTIFY");
            case LATER_BATCH -> sync(id, pattern, notice, "FUZZY_WATCH_DIFF_SYNC_NOTIFY");
            case ADDED -> change(id, notice, "ADD");
            case REMOVED -> change(id, notice, "DELETE");
        };
    }

    private Message sync(long id, FuzzyPattern pattern, Notice notice, String syncType) {
        return Message.push(stem + "SyncRequest", id, out -> {
            out.writeStringField("groupKeyPattern", pattern.toString());
            out.writeStringField("syncType", syncType);
            out.writeNumberField("totalBatch", 1);
            out.writeNumberField("currentBatch", 1);
            out.writeArrayFieldStart("contexts");
            for (Resource key : notice.keys()) {
                out.writeStartObject();
                write(out, key);
                out.writeStringField("changedType", "ADD" + changeSuffix);
                out.writeEndObject();
            }
            out.writeEndArray();
        });
    }

    private Message change(long id, Notice notice, String verb) {
        return Message.push(stem + "ChangeNotifyRequest", id, out -> {
            write(out, notice.keys().get(0));
            out.writeStringField(changeMember, verb + changeSuffix);
            if (this == NAMING) out.writeStringField("syncType", "FUZZY_WATCH_RESOURCE_CHANGED");
        });
    }

    /** No config's name has a plus or a percent sign, which the SDK would want escaped. */
    private void write(JsonGenerator out, Resource key) throws IOException {
        out.writeStringField(
                keyMember,
                this == NAMING
                        ? String.join("@@", key.namespace(), key.group(), key.name())
                        : String.join("+", key.name(), key.group(), key.namespace()));
    }
}
