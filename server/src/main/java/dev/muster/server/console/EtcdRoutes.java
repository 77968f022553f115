package dev.muster.server.console;

import com.google.protobuf.ByteString;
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
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the key browser reads: this node's copy of etcd's keys, so it also works without a majority.
 * Keys travel as {@link KeyText}.
 */
public final class EtcdRoutes {
    private static final int MAX_VERSIONS = 20;

    private final Supplier<State> state;
    private final LongSupplier quotaBytes;
    private final @Nullable PortOptions port;

    public EtcdRoutes(Supplier<State> state, LongSupplier quotaBytes, @Nullable PortOptions port) {
        this.state = state;
        this.quotaBytes = quotaBytes;
        this.port = port;
    }

    public void addTo(Routes routes) {
        routes.add(HttpMethod.GET, Browsing.GUARD, this::keys, "/v3/console/etcd/keys")
                .add(HttpMethod.GET, Browsing.GUARD, this::key, "/v3/console/etcd/key");
    }

    private void keys(Request request, Response response) {
        Fields fields = request.fields();
        int size = Browsing.pageSize(fields);
        Browsing.answer(
                response, () -> page(KeyText.parse(fields.text("prefix")), KeyText.parse(fields.text("from")), size));
    }

    private void key(Request request, Response response) {
        Fields fields = request.fields();
        String key = fields.required("key");
        long revision = fields.has("revision") ? fields.whole("revision", 1, Long.MAX_VALUE) : Long.MAX_VALUE;
        Browsing.answer(response, () -> describe(state.get().space(), KeyText.parse(key), revision));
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
        return new JsonObject()
                .put("revision", space.revision())
                .put("compacted", Math.max(0, space.compacted()))
                .put("keys", space.live().size())
                .put("leases", space.leases().size())
                .put("bytes", space.bytes())
                .put("quotaBytes", quotaBytes.getAsLong())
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
                .put("key", Browsing.name(version.getKey()))
                .put("cut", version.getKey().size() > Browsing.MAX_NAME_BYTES);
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
        json.put("shown", stamp(shown)).put("value", Browsing.value(shown.getValue()));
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
}
