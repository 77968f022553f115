package dev.muster.nacos.http.naming;

import static dev.muster.access.Action.READ;

import com.google.protobuf.ByteString;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.nacos.wire.NamingRequests;
import dev.muster.nacos.wire.Page;
import dev.muster.nacos.wire.Resources;
import dev.muster.nacos.wire.ServiceLists;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceKey;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import io.vertx.core.http.HttpMethod;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Instances as operators see them: disabled ones too, and with their true health whatever the protection threshold. */
final class InstanceCatalogRoutes {
    private static final String STATUSES = "/v2/ns/instance/statuses/";
    private static final String NAMESPACE_JOINER = "##";

    private final NamingBackend backend;
    private final Registry registry;

    InstanceCatalogRoutes(NamingBackend backend) {
        this.backend = backend;
        this.registry = backend.naming().registry();
    }

    void addTo(Routes routes) {
        Guard<Request> read = Guard.user(READ, Request::serviceResource);
        routes.add(HttpMethod.GET, read, this::detail, "/v1/ns/instance", "/v2/ns/instance", "/v3/admin/ns/instance")
                .add(
                        HttpMethod.GET,
                        read,
                        new Walking(backend.walker(), this::list),
                        "/v3/admin/ns/instance/list",
                        "/v1/ns/catalog/instances",
                        "/v2/ns/catalog/instances")
                .add(
                        HttpMethod.GET,
                        Guard.user(READ, request -> Resources.of(keyed(request))),
                        this::statuses,
                        "/v1/ns/instance/statuses",
                        STATUSES + "*");
    }

    private void detail(Request request, Response response) {
        ServiceName service = request.service();
        InstanceKey key = NamingRequests.key(request.fields());
        Instance instance = registry.image(service).stored().override(key).applyTo(backend.registered(service, key));
        String groupedName = NamingRequests.groupedName(service);
        response.data(Json.object(out -> {
            if (request.api() == Api.V1) out.writeStringField("service", groupedName);
            ServiceLists.host(out, groupedName, instance);
        }));
    }

    private ByteString list(Request request) {
        Fields fields = request.fields();
        ServiceName service = request.service();
        if (request.api() != Api.V2 && !registry.exists(service))
            throw Fault.NOT_FOUND.because(service + " does not exist");
        // In v2 these two say which state is wanted, so false is a filter too.
        Predicate<Instance> wanted = request.api() == Api.V2
                ? InstanceFilters.state(fields, "healthyOnly", Instance::healthy)
                        .and(InstanceFilters.state(fields, "enabledOnly", Instance::enabled))
                : fields.bool("healthyOnly", false) ? Instance::healthy : any -> true;
        List<Instance> instances = registry.image(service).instances().stream()
                .filter(wanted.and(InstanceFilters.cluster(fields)))
                .sorted(Comparator.comparing(Instance::key))
                .toList();
        String groupedName = NamingRequests.groupedName(service);
        Lists.Members<Instance> host = (out, instance) -> ServiceLists.host(out, groupedName, instance);
        return request.api() == Api.V3
                ? Lists.array(instances, host)
                : Lists.counted(request.api() == Api.V1 ? "list" : "instances", Page.of(fields, 100), instances, host);
    }

    private void statuses(Request request, Response response) {
        ServiceName service = keyed(request);
        response.after(
                backend.walker()
                        .walk(() -> Json.object(out -> Json.field(
                                out,
                                "ips",
                                registry.image(service).instances().stream()
                                        .map(each -> each.endpoint().ip() + ":"
                                                + each.endpoint().port() + "_" + each.healthy())
                                        .toList()))),
                response::json);
    }

    /** The service of a key such as {@code namespace##group@@name}. */
    private static ServiceName keyed(Request request) {
        String key = request.api() == Api.V1 ? request.fields().required("key") : Paths.below(STATUSES, request);
        int joint = key.indexOf(NAMESPACE_JOINER);
        return NamingRequests.service(
                new Fields(Map.of(
                        "namespaceId", joint < 0 ? "" : key.substring(0, joint),
                        "serviceName", joint < 0 ? key : key.substring(joint + NAMESPACE_JOINER.length()))),
                "namespaceId");
    }
}
