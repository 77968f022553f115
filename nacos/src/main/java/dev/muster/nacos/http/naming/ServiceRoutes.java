package dev.muster.nacos.http.naming;

import static dev.muster.access.Action.READ;
import static dev.muster.access.Action.WRITE;

import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NameRule;
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.nacos.wire.NamingRequests;
import dev.muster.nacos.wire.Page;
import dev.muster.nacos.wire.Refusal;
import dev.muster.naming.ClusterSettings;
import dev.muster.naming.Instance;
import dev.muster.naming.Metadata;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceImage;
import dev.muster.naming.ServiceName;
import dev.muster.naming.ServiceSettings;
import dev.muster.naming.StoredService;
import dev.muster.naming.stored.StoredServices;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Listing services, and the settings of a service and of its clusters. */
final class ServiceRoutes {
    private static final String[] SERVICE = {"/v1/ns/service", "/v2/ns/service", "/v3/admin/ns/service"};

    private final Registry registry;
    private final StoredServices stored;

    ServiceRoutes(NamingBackend backend) {
        this.registry = backend.naming().registry();
        this.stored = backend.storedServices();
    }

    void addTo(Routes routes) {
        routes.add(HttpMethod.GET, Guard.anyClient(READ), this::list, "/v1/ns/service/list", "/v2/ns/service/list")
                .add(HttpMethod.GET, Guard.user(READ, Request::serviceResource), this::detail, SERVICE)
                .add(
                        HttpMethod.POST,
                        Guard.user(WRITE, Request::serviceResource),
                        (request, response) ->
                                response.okAfter(stored.create(request.service(), settings(request.fields()))),
                        SERVICE)
                .add(
                        HttpMethod.PUT,
                        Guard.user(WRITE, Request::serviceResource),
                        (request, response) ->
                                response.okAfter(stored.update(request.service(), settings(request.fields()))),
                        SERVICE)
                .add(
                        HttpMethod.DELETE,
                        Guard.user(WRITE, Request::serviceResource),
                        (request, response) -> response.okAfter(stored.delete(request.service())),
                        SERVICE)
                .add(
                        HttpMethod.PUT,
                        Guard.user(WRITE, Request::serviceResource),
                        this::updateCluster,
                        "/v1/ns/cluster",
                        "/v3/admin/ns/cluster");
    }

    private void list(Request request, Response response) {
        Fields fields = request.fields();
        Page page = Page.of(fields, 20);
        List<String> names = registry.names(NameRule.namespace(fields, "namespaceId"), NamingRequests.group(fields));
        response.data(Json.object(out -> {
            out.writeNumberField("count", names.size());
            Json.field(out, request.api() == Api.V1 ? "doms" : "services", page.cut(names));
        }));
    }

    private static ServiceSettings settings(Fields fields) {
        String selector = fields.object("selector").text("type", "none");
        if (!selector.equals("none"))
            throw Fault.UNSUPPORTED.because("selectors of type " + Refusal.quote(selector) + " are not supported");
        double threshold = fields.number("protectThreshold", 0);
        if (!(threshold >= 0 && threshold <= 1)) throw Fields.invalid("protectThreshold", "from 0 to 1", threshold);
        return new ServiceSettings((float) threshold, Metadata.of(fields.strings("metadata")));
    }

    private void updateCluster(Request request, Response response) {
        Fields fields = request.fields();
        String cluster = NameRule.CLUSTER.check("clusterName", fields.required("clusterName"));
        response.okAfter(stored.updateCluster(request.service(), cluster, HealthCheckers.read(fields)));
    }

    private void detail(Request request, Response response) {
        ServiceName service = request.service();
        ServiceImage image = registry.existing(service);
        StoredService kept = image.stored();
        ServiceSettings settings = Objects.requireNonNullElse(kept.settings(), new ServiceSettings(0, Metadata.EMPTY));
        Api api = request.api();
        Map<String, Object> clusters = new TreeMap<>();
        Stream.concat(
                        kept.clusters().keySet().stream(),
                        image.instances().stream().map(Instance::cluster))
                .forEach(name -> clusters.computeIfAbsent(name, same -> describe(api, name, kept.cluster(name))));
        response.data(Json.object(out -> {
            out.writeStringField(api == Api.V2 ? "namespace" : "namespaceId", service.namespace());
            out.writeStringField("groupName", service.group());
            out.writeStringField(api == Api.V1 ? "name" : "serviceName", service.name());
            out.writeNumberField("protectThreshold", settings.protectThreshold());
            Json.field(out, "metadata", settings.metadata().toMap());
            Json.field(out, "selector", Map.of("type", "none", "contextType", "NONE"));
            if (api == Api.V1) {
                Json.field(out, "clusters", List.copyOf(clusters.values()));
            } else {
                Json.field(out, "clusterMap", clusters);
                out.writeBooleanField("ephemeral", kept.instances().isEmpty());
            }
        }));
    }

    private static Map<String, Object> describe(Api api, String name, ClusterSettings cluster) {
        return Map.of(
                api == Api.V1 ? "name" : "clusterName",
                name,
                "healthChecker",
                HealthCheckers.describe(cluster),
                "healthyCheckPort",
                cluster.checkPort(),
                "useInstancePortForCheck",
                cluster.useInstancePort(),
                "metadata",
                cluster.metadata().toMap());
    }
}
