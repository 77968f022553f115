package dev.muster.nacos.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.muster.naming.Endpoint;
import dev.muster.naming.HeartbeatTiming;
import dev.muster.naming.Instance;
import dev.muster.naming.Naming;
import dev.muster.naming.ServiceImage;
import dev.muster.naming.ServiceName;
import dev.muster.naming.Subscriptions;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Instance lists as JSON, each encoded once for all who ask for the same view of the same image. Any thread. */
public final class ServiceLists {
    public static final int POLL_INTERVAL_MS = 10_000;

    private static final long CACHE_BYTES = 64 * 1024 * 1024;
    private static final int ENTRY_OVERHEAD_BYTES = 400;

    /** A list up to this size is kept in one piece, which is quicker to send, and is written anew when it changes. */
    private static final int SHORT_BYTES = 16 * 1024;

    /** What a client asks to see. {@code clusters} holds names joined by commas, and is blank for all. */
    public record View(ServiceName service, String clusters, boolean healthyOnly) {}

    /** gRPC clients want the bare name in a list, HTTP and UDP clients {@code group@@name}; v3 wants only the hosts. */
    public enum NameStyle {
        BARE,
        GROUPED,
        NONE
    }

    private record Key(View view, NameStyle style) {}

    /** {@code json} is the array of hosts or, for a style with a name, a {@code serviceInfo} with no date. */
    private record Encoded(long version, ByteString json, HostArray hosts) {}

    private final Naming naming;
    private final Cache<Key, Encoded> cache = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(CACHE_BYTES)
            .weigher((Key key, Encoded encoded) ->
                    encoded.json.size() + key.view.clusters.length() + ENTRY_OVERHEAD_BYTES)
            .build();

    public ServiceLists(Naming naming) {
        this.naming = naming;
    }

    /**
     * A {@code serviceInfo} for a reply. A client may handle it after a newer push, and keeps whichever has the later
     * time, so a reply is dated before any push that can follow it.
     */
    public ByteString forReply(View view, NameStyle style) {
        return serviceInfo(view, style, naming.listTimeMs() - 1);
    }

    /**
     * Makes the {@code serviceInfo} of each push to one subscriber; one thread. Each is dated later than the one before,
     * because the Go and Python clients drop a list with the time of the one that they hold. {@link Subscriptions} spaces
     * changes far enough apart for the dates to keep with the clock.
     */
    public Supplier<ByteString> forPushes(View view, NameStyle style) {
        long[] lastMs = {0};
        return () -> {
            lastMs[0] = Math.max(naming.listTimeMs(), lastMs[0] + 1);
            return serviceInfo(view, style, lastMs[0]);
        };
    }

    public ByteString hostsOnly(View view) {
        return encoded(new Key(view, NameStyle.NONE));
    }

    private ByteString serviceInfo(View view, NameStyle style, long timeMs) {
        ByteString afterBrace = encoded(new Key(view, style)).substring(1);
        return ByteString.copyFromUtf8("{\"lastRefTime\":" + timeMs + ",").concat(afterBrace);
    }

    private ByteString encoded(Key key) {
        ServiceImage image = naming.registry().image(key.view.service);
        // An unknown service has no version to compare, and whoever asks for many must not empty the cache.
        if (image.instances().isEmpty()) return encode(key, image, HostArray.EMPTY).json;
        Encoded cached = cache.getIfPresent(key);
        if (cached != null && cached.version >= image.version()) return cached.json;
        return cache.asMap()
                .compute(key, (same, known) -> {
                    if (known == null) return encode(key, image, HostArray.EMPTY);
                    return known.version >= image.version() ? known : encode(key, image, known.hosts);
                })
                .json;
    }

    private static Encoded encode(Key key, ServiceImage image, HostArray earlier) {
        View view = key.view;
        Set<String> clusters = Arrays.stream(view.clusters.split(","))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toSet());
        ServiceImage.Selection selection = image.select(clusters, view.healthyOnly);
        String groupedName = NamingRequests.groupedName(view.service);
        HostArray hosts = earlier.next(groupedName, selection.instances());
        Json.Writer members = out -> {
            out.writeStringField("name", key.style == NameStyle.BARE ? view.service.name() : groupedName);
            out.writeStringField("groupName", view.service.group());
            out.writeStringField("clusters", view.clusters);
            out.writeNumberField("cacheMillis", POLL_INTERVAL_MS);
            out.writeStringField("checksum", "");
            // Nacos changed this name in 3.0, and strict clients need the one that they know.
            out.writeBooleanField("allIps", false);
            out.writeBooleanField("allIPs", false);
            out.writeBooleanField("reachProtectionThreshold", selection.protecting());
            out.writeBooleanField("valid", true);
        };
        ByteString json = key.style == NameStyle.NONE ? hosts.json() : Json.object(members, "hosts", hosts.json());
        return json.size() > SHORT_BYTES
                ? new Encoded(image.version(), json, hosts)
                : new Encoded(image.version(), UnsafeByteOperations.unsafeWrap(json.toByteArray()), HostArray.EMPTY);
    }

    /** Writes the members of an instance. */
    public static void host(JsonGenerator out, String groupedName, Instance instance) throws IOException {
        Endpoint at = instance.endpoint();
        Map<String, String> metadata = instance.metadata().toMap();
        HeartbeatTiming timing = HeartbeatTiming.of(metadata);
        out.writeStringField(
                "instanceId",
                instance.id().isEmpty()
                        ? at.ip() + "#" + at.port() + "#" + instance.cluster() + "#" + groupedName
                        : instance.id());
        out.writeStringField("ip", at.ip());
        out.writeNumberField("port", at.port());
        out.writeNumberField("weight", instance.weight());
        out.writeBooleanField("healthy", instance.healthy());
        out.writeBooleanField("enabled", instance.enabled());
        out.writeBooleanField("ephemeral", instance.ephemeral());
        out.writeStringField("clusterName", instance.cluster());
        out.writeStringField("serviceName", groupedName);
        Json.field(out, "metadata", metadata);
        out.writeNumberField("instanceHeartBeatInterval", timing.intervalMs());
        out.writeNumberField("instanceHeartBeatTimeOut", timing.unhealthyMs());
        out.writeNumberField("ipDeleteTimeout", timing.removeMs());
        out.writeStringField("instanceIdGenerator", metadata.getOrDefault("preserved.instance.id.generator", "simple"));
    }
}
