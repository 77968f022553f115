package dev.muster.server.importer;

import dev.muster.nacos.wire.Fault;
import dev.muster.naming.ServiceName;
import dev.muster.server.importer.Tally.Kind;
import dev.muster.server.remote.RefusedException;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Copies what is durable about a service. Settings that are the defaults count as absent on both sides, because a
 * service that clients have merely registered in shows them too. Any thread; blocks.
 */
record ServiceCopier(Source source, V3Source muster, Writes writes) {
    private static final Map<String, String> DEFAULT_SERVICE = Map.of("protectThreshold", "0.0", "metadata", "");
    private static final Map<String, String> DEFAULT_CLUSTER = Map.of(
            "healthChecker", "{\"type\":\"TCP\"}", "checkPort", "80", "useInstancePort4Check", "true", "metadata", "");

    void copy(ServiceName service) throws IOException {
        JsonObject theirs = source.service(service).orElse(null);
        if (theirs == null) return;
        Optional<JsonObject> ours = muster.service(service);
        String name = service.namespace() + "/" + service.group() + "/" + service.name();
        if (theirs.getValue("selector") instanceof JsonObject selector
                && !"none".equals(selector.getString("type", "none"))) {
            writes.refuse(Kind.SERVICE, name, "its selector, because Muster has none; every client gets all instances");
        }
        Map<String, String> settings = serviceSettings(theirs);
        Optional<Map<String, String>> present =
                ours.map(ServiceCopier::serviceSettings).filter(values -> !values.equals(DEFAULT_SERVICE));
        if (!settings.equals(DEFAULT_SERVICE) || present.isPresent()) {
            writes.reconcile(Kind.SERVICE, name, settings, present, () -> {
                if (!create(service, settings)) write("PUT", V3Source.SERVICE, service, settings);
            });
        }
        for (String cluster : clusters(theirs).fieldNames()) {
            // The health check comes first, so that no instance is ever probed in another way.
            copyCheck(service, name + "/" + cluster, cluster, theirs, ours);
            copyInstances(service, name + "/" + cluster, cluster);
        }
    }

    private void copyCheck(
            ServiceName service, String name, String cluster, JsonObject theirs, Optional<JsonObject> ours)
            throws IOException {
        Map<String, String> wanted = clusterSettings(clusters(theirs).getJsonObject(cluster));
        Optional<Map<String, String>> present = ours.map(
                        detail -> clusters(detail).getJsonObject(cluster))
                .map(ServiceCopier::clusterSettings)
                .filter(values -> !values.equals(DEFAULT_CLUSTER));
        if (wanted.equals(DEFAULT_CLUSTER) && present.isEmpty()) return;
        writes.reconcile(Kind.CLUSTER, name, wanted, present, () -> {
            create(service, DEFAULT_SERVICE);
            Map<String, String> form = new HashMap<>(wanted);
            form.put("clusterName", cluster);
            write("PUT", "/v3/admin/ns/cluster", service, form);
        });
    }

    private void copyInstances(ServiceName service, String name, String cluster) throws IOException {
        Map<String, Map<String, String>> present = new HashMap<>();
        for (JsonObject instance : muster.instances(service, cluster)) present.put(address(instance), values(instance));
        for (JsonObject instance : source.instances(service, cluster)) {
            String address = address(instance);
            if (!instance.getBoolean("ephemeral")) {
                Map<String, String> form = values(instance);
                writes.reconcile(
                        Kind.INSTANCE, name + " " + address, form, Optional.ofNullable(present.get(address)), () -> {
                            form.putAll(Writes.values(instance, "ip", "port", "clusterName", "healthy"));
                            write("POST", V3Source.INSTANCE, service, form);
                        });
            } else if (!instance.getBoolean("enabled")) {
                writes.tally()
                        .remark(
                                Kind.INSTANCE,
                                name + " " + address,
                                "ephemeral and disabled; if an operator disabled it, do so again in Muster");
            }
        }
    }

    /** False if the service exists. */
    private boolean create(ServiceName service, Map<String, String> settings) throws IOException {
        try {
            write("POST", V3Source.SERVICE, service, settings);
            return true;
        } catch (RefusedException e) {
            if (e.code() == Fault.SERVICE_EXISTS.code()) return false;
            throw e;
        }
    }

    private void write(String method, String path, ServiceName service, Map<String, String> values) throws IOException {
        Map<String, Object> form = V3Source.parameters(service);
        form.putAll(values);
        muster.client().write(method, path, form);
    }

    private static JsonObject clusters(JsonObject service) {
        return service.getValue("clusterMap") instanceof JsonObject clusters ? clusters : new JsonObject();
    }

    private static Map<String, String> serviceSettings(JsonObject service) {
        Map<String, String> values = Writes.values(service, "metadata");
        // Some routes write the float as a double, with all its noise.
        values.put("protectThreshold", String.valueOf(service.getFloat("protectThreshold", 0f)));
        return values;
    }

    private static Map<String, String> clusterSettings(JsonObject cluster) {
        return Writes.values(
                cluster.copy()
                        .put("checkPort", cluster.getValue("healthyCheckPort"))
                        .put("useInstancePort4Check", cluster.getValue("useInstancePortForCheck")),
                "healthChecker",
                "checkPort",
                "useInstancePort4Check",
                "metadata");
    }

    /** Health is left out, because each server finds that for itself. */
    private static Map<String, String> values(JsonObject instance) {
        return Writes.values(instance, "weight", "enabled", "ephemeral", "metadata");
    }

    private static String address(JsonObject instance) {
        return instance.getString("ip") + ":" + instance.getInteger("port");
    }
}
