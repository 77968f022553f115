package dev.muster.nacos.http.naming;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.protobuf.ByteString;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.Page;
import dev.muster.naming.InstanceKey;
import java.io.IOException;
import java.util.List;

/** Writes lists in the shapes that the naming routes use. */
final class Lists {
    /** Writes the members of the object for one item. */
    interface Members<T> {
        void write(JsonGenerator out, T item) throws IOException;
    }

    private Lists() {}

    static <T> void array(JsonGenerator out, Iterable<T> items, Members<T> members) throws IOException {
        out.writeStartArray();
        elements(out, items, members);
        out.writeEndArray();
    }

    static ByteString texts(List<String> texts) {
        return Json.value(out -> out.writeArray(texts.toArray(String[]::new), 0, texts.size()));
    }

    static <T> ByteString array(Iterable<T> items, Members<T> members) {
        return Json.value(out -> array(out, items, members));
    }

    /** A page as v1 and v2 have it: the count of all, and the page's items under {@code name}. */
    static <T> ByteString counted(String name, Page page, List<T> all, Members<T> members) {
        return Json.object(out -> out.writeNumberField("count", all.size()), name, array(page.cut(all), members));
    }

    /** The members of a page as v3 has it. */
    static <T> Json.Writer paged(Page page, List<T> all, Members<T> members) {
        return page.members(all.size(), out -> elements(out, page.cut(all), members));
    }

    /** The members that name an instance. */
    static void key(JsonGenerator out, String clusterMember, InstanceKey key) throws IOException {
        out.writeStringField("ip", key.endpoint().ip());
        out.writeNumberField("port", key.endpoint().port());
        out.writeStringField(clusterMember, key.cluster());
    }

    private static <T> void elements(JsonGenerator out, Iterable<T> items, Members<T> members) throws IOException {
        for (T item : items) {
            out.writeStartObject();
            members.write(out, item);
            out.writeEndObject();
        }
    }
}
