package dev.muster.server.console;

import dev.muster.access.Action;
import dev.muster.access.Caller;
import dev.muster.nacos.NacosPorts;
import dev.muster.nacos.PortSecurity;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The few routes that only the console's pages call. All else is the admin API. */
public final class ConsoleRoutes {
    private static final int MAX_NAMESPACES = 1000;

    private final Overview overview;
    private final NacosPorts ports;
    private final Registry registry;

    public ConsoleRoutes(Overview overview, NacosPorts ports, Registry registry) {
        this.overview = overview;
        this.ports = ports;
        this.registry = registry;
    }

    public void addTo(Routes routes) {
        Guard<Request> user = Guard.anyUser(Action.READ);
        routes.add(HttpMethod.GET, user, this::cluster, "/v3/console/cluster")
                .add(HttpMethod.GET, user, this::endpoint, "/v3/console/endpoint")
                .add(HttpMethod.GET, user, this::serviceNamespaces, "/v3/console/service-namespaces");
    }

    private void cluster(Request request, Response response) {
        response.after(overview.gather(request.caller().isAdministrator()), response::data);
    }

    /** Where clients connect, for the examples on empty pages. */
    private void endpoint(Request request, Response response) {
        PortSecurity security = ports.security();
        response.data(Json.object(out -> {
            out.writeNumberField("mainPort", ports.mainPort());
            out.writeStringField("contextPath", ports.contextPath());
            out.writeBooleanField("tls", security.tls() != null && !security.plainMainPort());
        }));
    }

    /** A client with a mistyped namespace registers all the same, and its operator must be able to find it. */
    private void serviceNamespaces(Request request, Response response) {
        response.dataLater(() -> Json.object(out -> Json.field(out, "namespaces", withServices(request.caller()))));
    }

    /** Leaps from each namespace's last service to the next one, so the number of services does not matter. */
    private List<String> withServices(Caller caller) {
        List<String> found = new ArrayList<>();
        ServiceName at = registry.services().stream().findFirst().orElse(null);
        while (at != null && found.size() < MAX_NAMESPACES) {
            if (caller.sees(at.namespace())) found.add(at.namespace());
            Iterator<ServiceName> fromLast = registry.services(at.namespace()).descendingIterator();
            at = registry.services().higher(fromLast.hasNext() ? fromLast.next() : at);
        }
        return found;
    }
}
