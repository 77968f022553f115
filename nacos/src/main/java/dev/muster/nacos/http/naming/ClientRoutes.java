package dev.muster.nacos.http.naming;

import static dev.muster.access.Action.READ;

import com.google.protobuf.ByteString;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Replies;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.nacos.wire.NamingRequests;
import dev.muster.nacos.wire.Page;
import dev.muster.nacos.wire.Refusal;
import dev.muster.naming.Client;
import dev.muster.naming.Endpoint;
import dev.muster.naming.inquiry.ClusterClients;
import dev.muster.naming.inquiry.ClusterClients.Found;
import dev.muster.naming.inquiry.Tie;
import dev.muster.naming.inquiry.Tie.Relation;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;

/** The clients of all nodes, and what they publish and subscribe to. A client spans namespaces, so only a service's own are for users. */
final class ClientRoutes {

    private final NamingBackend backend;
    private final ClusterClients clients;

    ClientRoutes(NamingBackend backend) {
        this.backend = backend;
        this.clients = backend.clients();
    }

    void addTo(Routes routes) {
        Guard<Request> admin = Guard.administrator(READ);
        Guard<Request> read = Guard.user(READ, Request::serviceResource);
        routes.add(HttpMethod.GET, admin, this::ids, paths("/list"))
                .add(HttpMethod.GET, admin, this::detail, paths(""))
                .add(
                        HttpMethod.GET,
                        admin,
                        (request, response) -> ofClient(Relation.PUBLISHES, request, response),
                        paths("/publish/list"))
                .add(
                        HttpMethod.GET,
                        admin,
                        (request, response) -> ofClient(Relation.SUBSCRIBES, request, response),
                        paths("/subscribe/list"))
                .add(
                        HttpMethod.GET,
                        read,
                        (request, response) -> ofService(Relation.PUBLISHES, request, response),
                        paths("/service/publisher/list"))
                .add(
                        HttpMethod.GET,
                        read,
                        (request, response) -> ofService(Relation.SUBSCRIBES, request, response),
                        paths("/service/subscriber/list"))
                .add(
                        HttpMethod.GET,
                        read,
                        this::subscribers,
                        "/v1/ns/service/subscribers",
                        "/v3/admin/ns/service/subscribers")
                .add(
                        HttpMethod.GET,
                        admin,
                        this::responsible,
                        "/v1/ns/operator/distro/client",
                        "/v1/ns/ops/distro/client",
                        "/v3/admin/ns/client/distro");
    }

    private static String[] paths(String end) {
        return new String[] {"/v2/ns/client" + end, "/v3/admin/ns/client" + end};
    }

    /** Writes the answer on the walker, and says which nodes it does not cover. */
    static void answer(
            NamingBackend backend,
            Response response,
            CompletableFuture<Found> asked,
            Function<List<Tie>, ByteString> data) {
        response.after(asked.thenApplyAsync(found -> data.apply(found.ties()), backend.walker()), json -> {
            Replies.nameSilent(response, asked.join().silent());
            response.data(json);
        });
    }

    private void ids(Request request, Response response) {
        answer(
                backend,
                response,
                clients.find(Relation.PRESENT, null, ""),
                ties -> Lists.texts(
                        ties.stream().map(tie -> tie.client().id()).distinct().toList()));
    }

    private void detail(Request request, Response response) {
        answer(backend, response, existing(request), ties -> Json.object(out -> ClientJson.detail(out, ties.get(0))));
    }

    private void ofClient(Relation relation, Request request, Response response) {
        answer(
                backend,
                response,
                existing(request)
                        .thenCompose(found -> clients.find(
                                relation, null, found.ties().get(0).client().id())),
                ties -> Lists.array(ties, (out, tie) -> ClientJson.ofClient(out, request.api(), tie)));
    }

    private CompletableFuture<Found> existing(Request request) {
        String id = request.fields().required("clientId");
        return clients.find(Relation.PRESENT, null, id).thenApply(found -> {
            if (!found.ties().isEmpty()) return found;
            throw Fault.NOT_FOUND.because("there is no client " + Refusal.quote(id)
                    + (found.silent().isEmpty()
                            ? ""
                            : ", unless it is at " + found.silent() + ", which did not answer"));
        });
    }

    private void ofService(Relation relation, Request request, Response response) {
        String ip = request.fields().text("ip");
        int port = request.fields().integer("port", 0, NamingRequests.MAX_PORT, -1);
        Predicate<Tie> wanted = tie -> {
            Endpoint at = tie.instance() != null
                    ? tie.instance().endpoint()
                    : new Endpoint(tie.client().ip(), tie.client().port());
            return (ip.isEmpty() || ip.equals(at.ip())) && (port < 0 || port == at.port());
        };
        answer(
                backend,
                response,
                clients.find(relation, request.service(), ""),
                ties -> Lists.array(
                        ties.stream().filter(wanted).toList(),
                        (out, tie) -> ClientJson.ofService(out, request.api(), tie)));
    }

    private void subscribers(Request request, Response response) {
        boolean v1 = request.api() == Api.V1;
        Page page = Page.of(request.fields(), v1 ? 1000 : 100);
        boolean everyNode = request.fields().bool("aggregation", true);
        Lists.Members<Tie> subscriber = (out, tie) -> ClientJson.subscriber(out, request.api(), tie);
        answer(backend, response, clients.find(Relation.SUBSCRIBES, request.service(), ""), all -> {
            List<Tie> ties = all.stream()
                    .filter(tie -> everyNode || tie.node().equals(clients.self()))
                    .toList();
            return v1
                    ? Lists.counted("subscribers", page, ties, subscriber)
                    : Json.object(Lists.paged(page, ties, subscriber));
        });
    }

    /** Nacos shards by address and Muster by service, so an address has an owner only once it has an instance. */
    private void responsible(Request request, Response response) {
        Client client = Client.at(NamingRequests.endpoint(request.fields()), true, "", "");
        answer(
                backend,
                response,
                clients.find(Relation.PUBLISHES, null, client.id()),
                ties -> Json.object(out -> out.writeStringField(
                        "responsibleServer",
                        ties.isEmpty() ? clients.self() : ties.get(0).node())));
    }
}
