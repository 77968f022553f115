package dev.muster.nacos.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.ByteString;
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
    private static final long CACHE_BYTES = 64 * 1024 * 1024;
    private static final int ENTRY_OVERHEAD_BYTES = 400;
    private static final int POLL_INTERVAL_MS = 10_000;
    private static final Hosts NO_HOSTS = new Hosts(0, ByteString.copyFromUtf8("[]"), false);

    /** What a client asks to see. {@code clusters} holds names joined by commas, and is blank for all. */
    public record View(ServiceName service, String clusters, boolean healthyOnly) {}

    /** gRPC clients want the bare name in a list, HTTP and UDP clients {@code group@@name}. */
    public enum NameStyle {
        BARE,
        GROUPED
    }

    private record Hosts(long version, ByteString json, boolean protecting) {}

    private final Naming naming;
    private final Cache<View, Hosts> cache = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(CACHE_BYTES)
            .weigher((View view, Hosts hosts) -> hosts.json.size() + view.clusters.length() + ENTRY_OVERHEAD_BYTES)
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
        return hosts(view).json;
    }

    private ByteString serviceInfo(View view, NameStyle style, long timeMs) {
        Hosts hosts = hosts(view);
        Json.Writer members = out -> {
            out.writeStringField(
                    "name", style == NameStyle.BARE ? view.service.name() : NamingRequests.groupedName(view.service));
            out.writeStringField("groupName", view.service.group());
            out.writeStringField("clusters", view.clusters);
            out.writeNumberField("cacheMillis", POLL_INTERVAL_MS);
            out.writeNumberField("lastRefTime", timeMs);
            out.writeStringField("checksum", "");
            // Nacos changed this name in 3.0, and strict clients need the one that they know.
            out.writeBooleanField("allIps", false);
            out.writeBooleanField("allIPs", false);
            out.writeBooleanField("reachProtectionThreshold", hosts.protecting);
            out.writeBooleanField("valid", true);
        };
        return Json.object(members, "hosts", hosts.json);
    }

    private Hosts hosts(View view) {
        ServiceImage image = naming.registry().image(view.service);
        if (image.instances().isEmpty()) return NO_HOSTS;
        Hosts cached = cache.getIfPresent(view);
        if (cached != null && cached.version >= image.version()) return cached;
        return cache.asMap()
                .compute(
                        view,
                        (same, known) ->
                                known != null && known.version >= image.version() ? known : encode(view, image));
    }

    private static Hosts encode(View view, ServiceImage image) {
        Set<String> clusters = Arrays.stream(view.clusters.split(","))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toSet());
        ServiceImage.Selection selection = image.select(clusters, view.healthyOnly);
        String groupedName = NamingRequests.groupedName(view.service);
        ByteString json = Json.value(out -> {
            out.writeStartArray();
            for (Instance instance : selection.instances()) host(out, groupedName, instance);
            out.writeEndArray();
        });
        return new Hosts(image.version(), json, selection.protecting());
    }

    private static void host(JsonGenerator out, String groupedName, Instance instance) throws IOException {
        Endpoint at = instance.endpoint();
        Map<String, String> metadata = instance.metadata().toMap();
        HeartbeatTiming timing = HeartbeatTiming.of(metadata);
        out.writeStartObject();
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
        out.writeEndObject();
    }
}
