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
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.nacos.wire.NamingRequests;
import dev.muster.nacos.wire.ServiceLists;
import dev.muster.nacos.wire.ServiceLists.NameStyle;
import dev.muster.naming.Client;
import dev.muster.naming.Endpoint;
import dev.muster.naming.HeartbeatInstances;
import dev.muster.naming.HeartbeatTiming;
import dev.muster.naming.Listing;
import dev.muster.naming.ServiceName;
import io.vertx.core.http.HttpMethod;
import java.util.Optional;

/** Registering, deregistering, listing and heartbeats. */
final class InstanceRoutes {
    private static final int BEAT_TAKEN = 10200;
    private static final int BEAT_UNKNOWN = 20404;
    private static final int INSTANCE_NOT_FOUND = 21003;
    private static final int MAX_LABEL = 128;

    private final NamingBackend backend;
    private final HeartbeatInstances heartbeats;
    private final ServiceLists lists;
    private final UdpPushes udp;

    InstanceRoutes(NamingBackend backend, UdpPushes udp) {
        this.backend = backend;
        this.heartbeats = backend.naming().heartbeats();
        this.lists = backend.lists();
        this.udp = udp;
    }

    void addTo(Routes routes) {
        routes.add(
                        HttpMethod.POST,
                        Guard.client(WRITE, Request::serviceResource),
                        this::register,
                        "/v1/ns/instance",
                        "/v2/ns/instance")
                .add(
                        HttpMethod.POST,
                        Guard.client(WRITE, Request::serviceResource),
                        this::registerOrBeat,
                        "/v3/client/ns/instance")
                .add(
                        HttpMethod.DELETE,
                        Guard.client(WRITE, Request::serviceResource),
                        this::deregister,
                        "/v1/ns/instance",
                        "/v2/ns/instance",
                        "/v3/client/ns/instance")
                .add(
                        HttpMethod.GET,
                        Guard.client(READ, Request::serviceResource),
                        this::list,
                        "/v1/ns/instance/list",
                        "/v2/ns/instance/list",
                        "/v3/client/ns/instance/list")
                .add(
                        HttpMethod.PUT,
                        Guard.client(WRITE, Request::serviceResource),
                        this::beat,
                        "/v1/ns/instance/beat",
                        "/v2/ns/instance/beat")
                .add(
                        HttpMethod.POST,
                        Guard.user(WRITE, Request::serviceResource),
                        this::register,
                        "/v3/admin/ns/instance")
                .add(
                        HttpMethod.DELETE,
                        Guard.user(WRITE, Request::serviceResource),
                        this::remove,
                        "/v3/admin/ns/instance");
    }

    private void register(Request request, Response response) {
        Fields fields = request.fields();
        response.okAfter(
                backend.register(request.service(), NamingRequests.instance(fields, fields.bool("ephemeral", true))));
    }

    private void deregister(Request request, Response response) {
        Fields fields = request.fields();
        response.okAfter(
                backend.deregister(request.service(), NamingRequests.endpoint(fields), fields.bool("ephemeral", true)));
    }

    private void list(Request request, Response response) {
        Fields fields = request.fields();
        String clusters = request.api() == Api.V1 ? "clusters" : "clusterName";
        ServiceLists.View view =
                NamingRequests.view(request.service(), fields, clusters, fields.bool("healthyOnly", false));
        int udpPort = request.api() == Api.V1 ? fields.integer("udpPort", -1, NamingRequests.MAX_PORT, 0) : 0;
        if (udpPort > 0) udp.subscribe(view, request.http().localAddress().hostAddress(), subscriber(request, udpPort));
        response.data(request.api() == Api.V3 ? lists.hostsOnly(view) : lists.forReply(view, NameStyle.GROUPED));
    }

    /** At the address of the socket, whatever a header may say: datagrams will be sent there. */
    private static Client subscriber(Request request, int udpPort) {
        Fields headers = request.headers("User-Agent");
        return Client.at(
                new Endpoint(request.http().remoteAddress().hostAddress(), udpPort),
                true,
                label(request.fields().text("app")),
                label(headers.text("User-Agent")));
    }

    private static String label(String text) {
        return text.length() <= MAX_LABEL ? text : "";
    }

    /** A client's deregistration of what is not its own quietly does nothing, but an operator must hear of it. */
    private void remove(Request request, Response response) {
        Endpoint endpoint = NamingRequests.endpoint(request.fields());
        Listing.Kind removable =
                request.fields().bool("ephemeral", true) ? Listing.Kind.HEARTBEAT : Listing.Kind.PERSISTENT;
        response.after(
                backend.walker()
                        .walk(() -> backend.naming().registry().listings(request.service()).stream()
                                .filter(listing ->
                                        listing.registered().endpoint().equals(endpoint))
                                .map(Listing::kind)
                                .toList()),
                kinds -> {
                    if (!kinds.isEmpty() && !kinds.contains(removable)) {
                        throw Fault.INVALID.because(endpoint.address()
                                + switch (kinds.get(0)) {
                                    case CONNECTION -> " lasts as long as its client's connection; disable it instead";
                                    case HEARTBEAT -> " is ephemeral; give ephemeral=true";
                                    case PERSISTENT -> " is persistent; give ephemeral=false";
                                });
                    }
                    deregister(request, response);
                });
    }

    private void registerOrBeat(Request request, Response response) {
        if (!request.fields().bool("heartBeat", false)) register(request, response);
        else if (heartbeats
                .beat(request.service(), NamingRequests.endpoint(request.fields()))
                .isPresent()) response.ok();
        else response.softFailure(INSTANCE_NOT_FOUND, "instance not found");
    }

    /** A light beat names the instance. A full one describes it, and registers it if it is unknown. */
    private void beat(Request request, Response response) {
        ServiceName service = request.service();
        Fields beatJson = request.fields().object("beat");
        boolean full = !beatJson.isEmpty();
        Fields description = beatJson.withDefault("cluster", request.fields().text("clusterName"));
        Optional<HeartbeatTiming> known =
                heartbeats.beat(service, NamingRequests.endpoint(full ? description : request.fields()));
        if (known.isPresent()) answerBeat(response, BEAT_TAKEN, known.get());
        else if (!full) answerBeat(response, BEAT_UNKNOWN, HeartbeatTiming.DEFAULT);
        else
            response.after(
                    heartbeats.register(service, NamingRequests.instance(description, true)),
                    timing -> answerBeat(response, BEAT_TAKEN, timing));
    }

    private static void answerBeat(Response response, int code, HeartbeatTiming timing) {
        response.json(Json.object(out -> {
            out.writeNumberField("clientBeatInterval", timing.intervalMs());
            out.writeNumberField("code", code);
            out.writeBooleanField("lightBeatEnabled", true);
        }));
    }
}
