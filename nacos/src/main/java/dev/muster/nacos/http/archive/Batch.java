package dev.muster.nacos.http.archive;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.protobuf.ByteString;
import dev.muster.access.Action;
import dev.muster.access.Caller;
import dev.muster.config.Author;
import dev.muster.config.ClashPolicy;
import dev.muster.config.Config;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigStore;
import dev.muster.config.Publication;
import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NameRule;
import dev.muster.nacos.wire.Refusal;
import dev.muster.nacos.wire.Resources;
import dev.muster.nacos.wire.TypeByName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Publishes the configs of an import or a clone in one namespace. Blocks. */
record Batch(ConfigStore store, String namespace, ClashPolicy policy, Caller caller, Author author) {

    /** A config that was not written. */
    private record Left(String group, String dataId, String reason) {}

    void requireNamespace() {
        ConfigIndex index = Selection.current(store);
        if (!index.hasNamespace(namespace) && index.in(namespace).isEmpty())
            throw BadArchive.Kind.NO_SUCH_NAMESPACE.because("there is no namespace " + Refusal.quote(namespace));
    }

    /**
     * Returns the account that Nacos gives. A config that the caller may not write refuses the whole request. One that
     * cannot be stored is listed as failed, and under {@link ClashPolicy#ABORT} nothing is written then.
     */
    Outcome publish(List<Item> items, List<Archive.Ignored> ignored) {
        Map<ConfigKey, Publication> valid = new LinkedHashMap<>();
        List<Left> failed = new ArrayList<>();
        for (Item item : items) {
            try {
                Publication publication = check(item);
                if (valid.putIfAbsent(publication.key(), publication) != null)
                    throw Fault.INVALID.because("an earlier config of this request has the same name");
            } catch (Refusal refusal) {
                failed.add(new Left(item.group(), item.dataId(), refusal.reason()));
            }
        }
        for (ConfigKey key : valid.keySet()) {
            if (!caller.may(Action.WRITE, Resources.of(key))) {
                throw Fault.DENIED.because(
                        "you may not write " + key.group() + "/" + key.dataId() + "; nothing was written");
            }
        }
        boolean aborts = policy == ClashPolicy.ABORT;
        Set<ConfigKey> existed = new HashSet<>();
        if (!valid.isEmpty() && (failed.isEmpty() || !aborts))
            existed.addAll(store.publishAll(List.copyOf(valid.values()), policy).join());
        boolean aborted = aborts && !(failed.isEmpty() && existed.isEmpty());

        List<Left> skipped = new ArrayList<>();
        int written = 0;
        for (ConfigKey key : valid.keySet()) {
            if (existed.contains(key) && policy != ClashPolicy.OVERWRITE)
                (aborts ? failed : skipped).add(new Left(key.group(), key.dataId(), "it exists already"));
            else if (aborted) skipped.add(new Left(key.group(), key.dataId(), "the policy is ABORT"));
            else written++;
        }
        return new Outcome(
                account(written, skipped, failed, ignored),
                written > 0,
                "written=" + written + " skipped=" + skipped.size() + " failed=" + failed.size());
    }

    private Publication check(Item item) {
        ConfigKey key = new ConfigKey(
                namespace,
                NameRule.GROUP.check("group", item.group()),
                NameRule.DATA_ID.check("dataId", item.dataId()));
        if (item.content().size() > ConfigRequests.MAX_CONTENT_BYTES)
            throw Fault.TOO_LARGE.because("the content has more than " + ConfigRequests.MAX_CONTENT_BYTES + " bytes");
        if (!item.content().isValidUtf8()) throw Fault.INVALID.because("the content is not UTF-8 text");
        Fields content = new Fields(Map.of("content", item.content().toStringUtf8()));
        // Where the archive has no type, a config that is overwritten keeps its own.
        Config old = store.index().configs().get(key);
        Fields attributes = new Fields(item.attributes())
                .withDefault("type", old != null ? old.attributes().type() : TypeByName.of(item.dataId()));
        Publication checked = ConfigRequests.publication(key, content, attributes, "", author);
        // With the bytes that are held already, in place of their copy.
        return new Publication(key, item.content(), checked.md5(), checked.attributes(), author, "", null);
    }

    private static ByteString account(
            int written, List<Left> skipped, List<Left> failed, List<Archive.Ignored> ignored) {
        return Json.object(out -> {
            out.writeNumberField("succCount", written);
            out.writeNumberField("skipCount", skipped.size());
            write(out, "skipData", skipped);
            write(out, "failData", failed);
            if (ignored.isEmpty()) return;
            out.writeNumberField("unrecognizedCount", ignored.size());
            out.writeArrayFieldStart("unrecognizedData");
            for (Archive.Ignored entry : ignored) {
                out.writeStartObject();
                out.writeStringField("itemName", entry.name());
                out.writeStringField("reason", entry.reason());
                out.writeEndObject();
            }
            out.writeEndArray();
        });
    }

    /** Nacos leaves an empty list out. */
    private static void write(JsonGenerator out, String name, List<Left> configs) throws IOException {
        if (configs.isEmpty()) return;
        out.writeArrayFieldStart(name);
        for (Left config : configs) {
            out.writeStartObject();
            out.writeStringField("group", config.group());
            out.writeStringField("dataId", config.dataId());
            out.writeStringField("reason", config.reason());
            out.writeEndObject();
        }
        out.writeEndArray();
    }
}
