package dev.muster.nacos.http.naming;

import static dev.muster.access.Action.READ;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.protobuf.ByteString;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NameRule;
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.nacos.wire.NamingRequests;
import dev.muster.nacos.wire.Page;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Listing and searching services. Each listing holds only what the caller may read. */
final class ServiceCatalogRoutes {
    private final NamingBackend backend;
    private final Registry registry;

    ServiceCatalogRoutes(NamingBackend backend) {
        this.backend = backend;
        this.registry = backend.naming().registry();
    }

    void addTo(Routes routes) {
        routes.add(
                        HttpMethod.GET,
                        Guard.anyClient(READ),
                        new Walking(backend.namesWalker(), this::names),
                        "/v1/ns/service/list",
                        "/v2/ns/service/list")
                .add(
                        HttpMethod.GET,
                        Guard.anyUser(READ),
                        new Walking(backend.walker(), this::searchNames),
                        "/v1/ns/service/names")
                .add(
                        HttpMethod.GET,
                        Guard.anyUser(READ),
                        new Walking(backend.walker(), this::catalog),
                        "/v1/ns/catalog/services",
                        "/v3/admin/ns/service/list");
    }

    private ByteString names(Request request) {
        Fields fields = request.fields();
        Page page = Page.of(fields, 20);
        List<String> names = backend.names(
                request.caller(), NameRule.namespace(fields, "namespaceId"), NamingRequests.group(fields));
        return Json.object(out -> {
            out.writeNumberField("count", names.size());
            Json.field(out, request.api() == Api.V1 ? "doms" : "services", page.cut(names));
        });
    }

    /** Here no namespace means all of them. */
    private ByteString searchNames(Request request) {
        Search search = new Search(request.fields().text("expr"));
        Stream<ServiceName> services =
                request.fields().has("namespaceId") ? inNamespace(request) : backend.readable(request.caller());
        Map<String, List<String>> byNamespace = services.filter(
                        service -> search.matches(NamingRequests.groupedName(service)))
                .collect(Collectors.groupingBy(
                        ServiceName::namespace,
                        TreeMap::new,
                        Collectors.mapping(NamingRequests::groupedName, Collectors.toList())));
        return Json.object(out -> {
            // Nacos 1 called this member "services"; later versions have the other name.
            Json.field(out, "services", byNamespace);
            Json.field(out, "META-INF/services", byNamespace);
            out.writeNumberField(
                    "count", byNamespace.values().stream().mapToInt(List::size).sum());
        });
    }

    private ByteString catalog(Request request) {
        Fields fields = request.fields();
        boolean v1 = request.api() == Api.V1;
        Page page = Page.of(fields, 100);
        Search group = new Search(fields.text("groupNameParam"));
        Search name = new Search(fields.text("serviceNameParam"));
        boolean skipEmpty = fields.bool(v1 ? "hasIpCount" : "ignoreEmptyService", false);
        List<ServiceName> services = inNamespace(request)
                .filter(service -> group.matches(service.group()) && name.matches(service.name()))
                .filter(service -> !skipEmpty || registry.hasInstances(service))
                .toList();
        if (!fields.bool("withInstances", false)) {
            return v1
                    ? Lists.counted("serviceList", page, services, this::summary)
                    : Json.object(Lists.paged(page, services, this::summary));
        }
        Lists.Members<ServiceName> whole =
                (out, service) -> ServiceJson.withHosts(out, request.api(), service, registry.image(service));
        return v1 ? Lists.array(page.cut(services), whole) : Json.object(Lists.paged(page, services, whole));
    }

    private Stream<ServiceName> inNamespace(Request request) {
        return backend.readable(request.caller(), NameRule.namespace(request.fields(), "namespaceId"));
    }

    private void summary(JsonGenerator out, ServiceName service) throws IOException {
        ServiceJson.summary(out, service, registry.image(service));
    }
}
