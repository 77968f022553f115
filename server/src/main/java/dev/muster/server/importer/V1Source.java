package dev.muster.server.importer;

import dev.muster.config.ConfigKey;
import dev.muster.nacos.wire.NameRule;
import dev.muster.nacos.wire.NamingRequests;
import dev.muster.naming.ServiceName;
import dev.muster.server.remote.Listing;
import dev.muster.server.remote.NacosClient;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Nacos 2, through the routes of its own console, which every 2.x has. */
record V1Source(NacosClient client) implements Source {
    private static final String CONFIG = "/v1/cs/configs";
    private static final Listing CONFIGS = Listing.usual(CONFIG, "id");
    private static final Listing SERVICES =
            new Listing("/v1/ns/catalog/services", "count", "serviceList", List.of("groupName", "name"));

    @Override
    public List<JsonObject> namespaces() throws IOException {
        return Listing.objects(client.get("/v1/console/namespaces", Map.of()), "data");
    }

    /** Its default namespace is the empty text, and it keeps what clients publish under {@code public} apart. */
    @Override
    public List<ConfigKey> configs(String namespace) throws IOException {
        Map<String, ConfigKey> byId = new LinkedHashMap<>();
        for (String tenant :
                namespace.equals(NameRule.DEFAULT_NAMESPACE) ? List.of("", namespace) : List.of(namespace)) {
            Map<String, String> all = Map.of("tenant", tenant, "search", "accurate", "dataId", "", "group", "");
            for (JsonObject config : CONFIGS.read(client, all)) {
                byId.putIfAbsent(
                        config.getString("id"),
                        new ConfigKey(tenant, config.getString("group"), config.getString("dataId")));
            }
        }
        return List.copyOf(byId.values());
    }

    @Override
    public Optional<JsonObject> config(ConfigKey key) throws IOException {
        return V3Source.find(
                client,
                CONFIG,
                Map.of("show", "all", "tenant", key.namespace(), "group", key.group(), "dataId", key.dataId()));
    }

    @Override
    public List<ServiceName> services(String namespace) throws IOException {
        return V3Source.names(
                namespace,
                SERVICES.read(client, Map.of("namespaceId", namespace, "hasIpCount", false, "withInstances", false)));
    }

    @Override
    public Optional<JsonObject> service(ServiceName name) throws IOException {
        return V3Source.find(client, "/v1/ns/catalog/service", parameters(name)).map(answer -> {
            JsonObject clusters = new JsonObject();
            for (JsonObject cluster : Listing.objects(answer, "clusters")) {
                // Nacos 3 changed the letter case.
                Object ownPort = cluster.getValue("useIPPort4Check", cluster.getValue("useIpPort4Check"));
                clusters.put(
                        cluster.getString("name"),
                        cluster.put("healthyCheckPort", cluster.getValue("defaultCheckPort"))
                                .put("useInstancePortForCheck", ownPort));
            }
            return answer.getJsonObject("service").put("clusterMap", clusters);
        });
    }

    @Override
    public List<JsonObject> instances(ServiceName service, String cluster) throws IOException {
        Map<String, Object> query = parameters(service);
        // Instances come and go too quickly to be read in pages.
        query.putAll(Map.of("clusterName", cluster, "pageNo", 1, "pageSize", Integer.MAX_VALUE));
        return Listing.objects(
                V3Source.find(client, "/v1/ns/catalog/instances", query).orElseGet(JsonObject::new), "list");
    }

    private static Map<String, Object> parameters(ServiceName service) {
        return new HashMap<>(
                Map.of("namespaceId", service.namespace(), "serviceName", NamingRequests.groupedName(service)));
    }
}
