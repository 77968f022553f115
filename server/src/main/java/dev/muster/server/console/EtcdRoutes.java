package dev.muster.server.console;

import com.google.protobuf.ByteString;
import dev.muster.access.Action;
import dev.muster.etcd.api.KeyValue;
import dev.muster.etcd.api.RangeRequest;
import dev.muster.etcd.api.RangeResponse;
import dev.muster.etcd.port.PortOptions;
import dev.muster.etcd.store.KeySpace;
import dev.muster.etcd.store.Lease;
import dev.muster.etcd.store.Ranges;
import dev.muster.etcd.store.Span;
import dev.muster.etcd.store.State;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.server.settings.EtcdSettings;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the key browser reads: this node's copy of etcd's keys, so it also works without a majority. etcd's own permissions
 * do not apply, hence the administrator alone may. Keys travel as {@link KeyText}.
 */
public final class EtcdRoutes {
    private static final int MAX_PAGE = 100;
    private static final int MAX_VERSIONS = 20;
    private static final int MAX_KEY_BYTES = 2048;
    private static final int MAX_VALUE_BYTES = 64 * 1024;

    private final Supplier<State> state;
    private final EtcdSettings settings;

    public EtcdRoutes(Supplier<State> state, EtcdSettings settings) {
        this.state = state;
        this.settings = settings;
    }

    public void addTo(Routes routes) {
        Guard<Request> administrator = Guard.administrator(Action.READ);
        routes.add(HttpMethod.GET, administrator, this::keys, "/v3/console/etcd/keys")
                .add(HttpMethod.GET, administrator, this::key, "/v3/console/etcd/key");
    }

    private void keys(Request request, Response response) {
        Fields fields = request.fields();
        int size = fields.integer("pageSize", 1, MAX_PAGE, MAX_PAGE);
        answer(response, () -> page(KeyText.parse(fields.text("prefix")), KeyText.parse(fields.text("from")), size));
    }

    private void key(Request request, Response response) {
        Fields fields = request.fields();
        String key = fields.required("key");
        long revision = fields.has("revision") ? fields.whole("revision", 1, Long.MAX_VALUE) : Long.MAX_VALUE;
        answer(response, () -> describe(state.get().space(), KeyText.parse(key), revision));
    }

    /** Not on the event loop: reading the past of a busy key walks all its changes since. */
    private static void answer(Response response, Supplier<JsonObject> json) {
        response.dataLater(() -> ByteString.copyFromUtf8(json.get().encode()));
    }

    /** Costs the size of the page and the logarithm of the number of keys. */
    private JsonObject page(ByteString prefix, ByteString from, int size) {
        KeySpace space = state.get().space();
        RangeRequest.Builder range = RangeRequest.newBuilder().setKey(prefix).setRangeEnd(Span.endOfPrefix(prefix));
        long total =
                Ranges.read(space, range.clone().setCountOnly(true).build()).getCount();
        if (ByteString.unsignedLexicographicalComparator().compare(from, prefix) > 0) range.setKey(from);
        RangeResponse.Builder rest =
                Ranges.read(space, range.setLimit(size + 1L).build());
        List<KeyValue> found = rest.getKvsList();
        return new JsonObject()
                .put("totalCount", total)
                .put("skipped", total - rest.getCount())
                .put(
                        "pageItems",
                        found.stream().limit(size).map(EtcdRoutes::row).toList())
                .put("next", found.size() > size ? between(found.get(size - 1), found.get(size)) : "")
                .put("store", figures(space));
    }

    private JsonObject figures(KeySpace space) {
        PortOptions port = settings.port();
        return new JsonObject()
                .put("revision", space.revision())
                .put("compacted", Math.max(0, space.compacted()))
                .put("keys", space.live().size())
                .put("leases", space.leases().size())
                .put("bytes", space.bytes())
                .put("quotaBytes", settings.quotaBytes())
                .put("port", port == null ? 0 : port.port());
    }

    /** No more of the later key than tells it from the earlier, because a whole key may be too long for a URL. */
    private static String between(KeyValue earlier, KeyValue later) {
        ByteString last = earlier.getKey();
        int shared = 0;
        while (shared < last.size() && last.byteAt(shared) == later.getKey().byteAt(shared)) shared++;
        return KeyText.of(later.getKey().substring(0, shared + 1));
    }

    private static JsonObject row(KeyValue version) {
        return stamp(version)
                .put("key", KeyText.of(head(version.getKey(), MAX_KEY_BYTES)))
                .put("cut", version.getKey().size() > MAX_KEY_BYTES);
    }

    /** A lease's id is in hex, as etcdctl takes it. */
    private static JsonObject stamp(KeyValue version) {
        return new JsonObject()
                .put("created", version.getCreateRevision())
                .put("modified", version.getModRevision())
                .put("version", version.getVersion())
                .put("bytes", version.getValue().size())
                .put("lease", version.getLease() == 0 ? "" : HexFormat.of().toHexDigits(version.getLease()));
    }

    /** The newest versions since the key was last created, and what it held at the revision, if that is still kept. */
    private static JsonObject describe(KeySpace space, ByteString key, long revision) {
        List<JsonObject> versions = new ArrayList<>();
        KeyValue version = at(space, key, space.revision());
        while (version != null && versions.size() < MAX_VERSIONS) {
            versions.add(stamp(version));
            version = version.getVersion() == 1 ? null : at(space, key, version.getModRevision() - 1);
        }
        JsonObject json = JsonObject.of("versions", versions);
        KeyValue shown = at(space, key, revision);
        if (shown == null) return json;
        json.put("shown", stamp(shown)).put("value", value(shown.getValue()));
        Lease lease = space.leases().get(shown.getLease());
        if (lease != null)
            json.put(
                    "lease",
                    JsonObject.of(
                            "ttl", lease.ttlSeconds(), "keys", lease.keys().size()));
        return json;
    }

    /** A version that was written before the last compaction is kept if it was still the newest then. */
    private static @Nullable KeyValue at(KeySpace space, ByteString key, long revision) {
        long readable = Math.min(space.revision(), Math.max(revision, space.compacted()));
        RangeResponse.Builder found = Ranges.read(
                space,
                RangeRequest.newBuilder().setKey(key).setRevision(readable).build());
        return found.getKvsCount() > 0 && found.getKvs(0).getModRevision() <= revision ? found.getKvs(0) : null;
    }

    /** Control characters mark a binary format, even where it happens to be UTF-8. */
    private static JsonObject value(ByteString whole) {
        ByteString head = head(whole, MAX_VALUE_BYTES);
        String text = head.toStringUtf8();
        boolean readable =
                head.isValidUtf8() && text.chars().noneMatch(c -> c < ' ' && c != '\t' && c != '\n' && c != '\r');
        return JsonObject.of("bytes", head.size())
                .put(readable ? "text" : "hex", readable ? text : HexFormat.of().formatHex(head.toByteArray()));
    }

    /** Cuts no character of UTF-8 in two. */
    private static ByteString head(ByteString bytes, int most) {
        if (bytes.size() <= most) return bytes;
        int end = most;
        while (end > most - 3 && (bytes.byteAt(end) & 0xc0) == 0x80) end--;
        return bytes.substring(0, end);
    }
}
