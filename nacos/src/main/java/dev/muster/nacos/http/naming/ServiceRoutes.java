package dev.muster.nacos.http.naming;

import static dev.muster.access.Action.READ;
import static dev.muster.access.Action.WRITE;

import com.google.protobuf.ByteString;
import dev.muster.nacos.http.Replies;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NameRule;
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.nacos.wire.Refusal;
import dev.muster.naming.ClusterSettings;
import dev.muster.naming.Metadata;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import dev.muster.naming.ServiceSettings;
import dev.muster.naming.stored.StoredServices;
import io.vertx.core.http.HttpMethod;
import java.util.List;

/** One service: its settings, and those of its clusters. */
final class ServiceRoutes {
    private static final String[] SERVICE = {"/v1/ns/service", "/v2/ns/service", "/v3/admin/ns/service"};
    private static final String NO_SELECTOR = "none";

    private final NamingBackend backend;
    private final Registry registry;
    private final StoredServices stored;

    ServiceRoutes(NamingBackend backend) {
        this.backend = backend;
        this.registry = backend.naming().registry();
        this.stored = backend.storedServices();
    }

    void addTo(Routes routes) {
        Guard<Request> read = Guard.user(READ, Request::serviceResource);
        Guard<Request> write = Guard.user(WRITE, Request::serviceResource);
        routes.add(HttpMethod.GET, read, new Walking(backend.walker(), this::detail), SERVICE)
                .add(HttpMethod.GET, read, new Walking(backend.walker(), this::catalogEntry), "/v1/ns/catalog/service")
                .add(HttpMethod.POST, write, this::create, SERVICE)
                .add(HttpMethod.PUT, write, this::update, SERVICE)
                .add(HttpMethod.DELETE, write, this::delete, SERVICE)
                .add(HttpMethod.PUT, write, this::updateCluster, "/v1/ns/cluster", "/v3/admin/ns/cluster")
                .add(
                        HttpMethod.GET,
                        Guard.anyUser(READ),
                        ServiceRoutes::selectorTypes,
                        "/v1/ns/service/selector/types",
                        "/v3/admin/ns/service/selector/types")
                .add(
                        HttpMethod.GET,
                        Guard.anyUser(READ),
                        ServiceRoutes::checkers,
                        "/v1/ns/health/checkers",
                        "/v3/admin/ns/health/checkers");
    }

    private ByteString detail(Request request) {
        ServiceName service = request.service();
        return Json.object(out -> ServiceJson.detail(out, request.api(), service, registry.existing(service)));
    }

    private ByteString catalogEntry(Request request) {
        ServiceName service = request.service();
        if (!registry.exists(service)) throw Fault.NOT_FOUND.because(service + " does not exist");
        return Json.object(out -> ServiceJson.catalogEntry(out, service, registry.image(service)));
    }

    private void create(Request request, Response response) {
        response.okAfter(stored.create(request.service(), settings(request.fields())));
    }

    private void update(Request request, Response response) {
        response.okAfter(stored.update(request.service(), settings(request.fields())));
    }

    private void delete(Request request, Response response) {
        response.okAfter(stored.delete(request.service()));
    }

    private static ServiceSettings settings(Fields fields) {
        String selector = fields.object("selector").text("type", NO_SELECTOR);
        if (!selector.equals(NO_SELECTOR))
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

    private static void selectorTypes(Request request, Response response) {
        Replies.wrapped(request, response, null, Lists.texts(List.of(NO_SELECTOR)));
    }

    private static void checkers(Request request, Response response) {
        response.data(Json.object(out -> {
            for (ClusterSettings.Check check : ClusterSettings.Check.values())
                Json.field(out, check.name(), HealthCheckers.describe(check, ClusterSettings.DEFAULT));
        }));
    }
}
