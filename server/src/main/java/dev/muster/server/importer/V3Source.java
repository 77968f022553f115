package dev.muster.server.importer;

import dev.muster.config.ConfigKey;
import dev.muster.naming.ServiceName;
import dev.muster.server.remote.Listing;
import dev.muster.server.remote.NacosClient;
import dev.muster.server.remote.RefusedException;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Nacos 3, or Muster. */
record V3Source(NacosClient client) implements Source {
    static final String NAMESPACE = "/v3/admin/core/namespace";
    static final String CONFIG = "/v3/admin/cs/config";
    static final String SERVICE = "/v3/admin/ns/service";
    static final String INSTANCE = "/v3/admin/ns/instance";

    static Map<String, Object> parameters(ConfigKey key) {
        return new HashMap<>(Map.of("namespaceId", key.namespace(), "groupName", key.group(), "dataId", key.dataId()));
    }

    static Map<String, Object> parameters(ServiceName service) {
        return new HashMap<>(Map.of(
                "namespaceId", service.namespace(), "groupName", service.group(), "serviceName", service.name()));
    }

    /** The answer about one thing, unless that is missing. */
    static Optional<JsonObject> find(NacosClient client, String path, Map<String, ?> parameters) throws IOException {
        try {
            return Optional.of(client.get(path, parameters)).filter(answer -> !answer.isEmpty());
        } catch (RefusedException e) {
            if (e.isMissing()) return Optional.empty();
            throw e;
        }
    }

    static List<ServiceName> names(String namespace, List<JsonObject> services) {
        return services.stream()
                .map(service -> new ServiceName(namespace, service.getString("groupName"), service.getString("name")))
                .toList();
    }

    @Override
    public List<JsonObject> namespaces() throws IOException {
        return Listing.objects(client.get(NAMESPACE + "/list", Map.of()), "data");
    }

    @Override
    public List<ConfigKey> configs(String namespace) throws IOException {
        Map<String, String> all = Map.of("namespaceId", namespace, "search", "accurate", "dataId", "", "groupName", "");
        return Listing.CONFIGS.read(client, all).stream()
                .map(config -> new ConfigKey(namespace, config.getString("groupName"), config.getString("dataId")))
                .toList();
    }

    @Override
    public Optional<JsonObject> config(ConfigKey key) throws IOException {
        return find(client, CONFIG, parameters(key)).map(answer -> answer.getJsonObject("data"));
    }

    @Override
    public List<ServiceName> services(String namespace) throws IOException {
        return names(namespace, Listing.SERVICES.read(client, Map.of("namespaceId", namespace)));
    }

    @Override
    public Optional<JsonObject> service(ServiceName name) throws IOException {
        return find(client, SERVICE, parameters(name)).map(answer -> answer.getJsonObject("data"));
    }

    @Override
    public List<JsonObject> instances(ServiceName service, String cluster) throws IOException {
        Map<String, Object> query = parameters(service);
        query.put("clusterName", cluster);
        return Listing.objects(find(client, INSTANCE + "/list", query).orElseGet(JsonObject::new), "data");
    }
}
