package dev.muster.nacos.http.naming;

import com.google.protobuf.ByteString;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.ServiceLists;
import dev.muster.nacos.wire.ServiceLists.NameStyle;
import dev.muster.naming.Naming;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Makes the datagram of a push once for all its subscribers, because compressing a list is slow. One thread. */
final class Datagrams {
    private static final int GZIP_FROM_BYTES = 1024;
    private static final int MAX_BYTES = 65_507;
    private static final long KEPT_MS = 1000;

    /** A subscriber acknowledges it by its id. */
    record Datagram(long id, ByteString bytes) {}

    private record Made(
            long version,
            long timeMs,
            Supplier<ByteString> serviceInfo,
            @Nullable Datagram datagram) {}

    private final Naming naming;
    private final ServiceLists lists;
    private final Map<ServiceLists.View, Made> latest = new HashMap<>();
    private long lastId;

    Datagrams(Naming naming, ServiceLists lists) {
        this.naming = naming;
        this.lists = lists;
    }

    /** The list as it is now, or null if that does not fit a datagram. */
    @Nullable
    Datagram of(ServiceLists.View view) {
        long version = naming.registry().image(view.service()).version();
        Made known = latest.get(view);
        if (known != null && known.version == version) return known.datagram;
        Supplier<ByteString> serviceInfo = known != null ? known.serviceInfo : lists.forPushes(view, NameStyle.GROUPED);
        ByteString bytes = encode(serviceInfo.get(), ++lastId);
        Datagram datagram = bytes.size() <= MAX_BYTES ? new Datagram(lastId, bytes) : null;
        latest.put(view, new Made(version, naming.runningMs(), serviceInfo, datagram));
        return datagram;
    }

    /** Call it about once a second. */
    void sweep() {
        long madeBy = naming.runningMs() - KEPT_MS;
        latest.values().removeIf(made -> made.timeMs <= madeBy);
    }

    private static ByteString encode(ByteString serviceInfo, long id) {
        ByteString json = Json.object(out -> {
            out.writeStringField("type", "dom");
            Json.text(out, "data", serviceInfo);
            out.writeNumberField("lastRefTime", id);
        });
        if (json.size() < GZIP_FROM_BYTES) return json;
        ByteString.Output zipped = ByteString.newOutput();
        try (GZIPOutputStream gzip = new GZIPOutputStream(zipped)) {
            json.writeTo(gzip);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return zipped.toByteString();
    }
}
