package dev.muster.nacos.http.core;

import static dev.muster.access.Action.READ;
import static dev.muster.access.Action.WRITE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.protobuf.ByteString;
import dev.muster.cluster.NodeAddress;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Replies;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.CallBackend;
import dev.muster.nacos.wire.ClusterConnections;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.Loads;
import dev.muster.nacos.wire.Refusal;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The routes that list gRPC clients and move them between nodes. */
final class LoaderRoutes {
    private static final String V2 = "/v2/core/loader/";
    private static final String V3 = "/v3/admin/core/loader/";
    private static final double DEFAULT_TOLERANCE = 0.1;

    private final CallBackend backend;

    LoaderRoutes(CallBackend backend) {
        this.backend = backend;
    }

    void addTo(Routes routes) {
        routes.add(GET, Guard.administrator(READ), this::list, V2 + "current", V3 + "current")
                .add(GET, Guard.anyUser(READ), this::loads, V2 + "cluster", V3 + "cluster");
        Map.<String, Routes.Route>of(
                        "reloadCurrent", this::keepOnly, "reloadClient", this::move, "smartReloadCluster", this::level)
                .forEach((name, route) -> routes.add(GET, Guard.administrator(WRITE), route, V2 + name)
                        .add(POST, Guard.administrator(WRITE), route, V3 + name));
    }

    private void list(Request request, Response response) {
        Fields fields = request.fields();
        var filter = new ClusterConnections.Filter(
                fields.text("ip"),
                fields.text("appName"),
                fields.integer("limit", 0, Integer.MAX_VALUE, Integer.MAX_VALUE));
        response.after(backend.clusterConnections().list(filter, fields.bool("cluster", false)), listing -> {
            response.header("Muster-Total", Integer.toString(listing.total()));
            Replies.nameSilent(response, listing.silent());
            data(request, response, listing.json());
        });
    }

    private void loads(Request request, Response response) {
        response.after(
                backend.clusterConnections().loads(),
                loads -> data(request, response, Json.object(out -> write(out, request.api(), loads))));
    }

    private void keepOnly(Request request, Response response) {
        int keep = (int) request.fields().whole("count", 0, Integer.MAX_VALUE);
        backend.connections().keepOnly(keep, destination(request));
        done(request, response, "success");
    }

    private void move(Request request, Response response) {
        String id = request.fields().required("connectionId");
        response.after(backend.clusterConnections().move(id, destination(request)), found -> {
            if (!found) throw Fault.NOT_FOUND.because("no node that answers has the connection " + Refusal.quote(id));
            done(request, response, "success");
        });
    }

    private void level(Request request, Response response) {
        double tolerance = request.fields().number("loaderFactor", DEFAULT_TOLERANCE);
        if (!(tolerance >= 0)) throw Fields.invalid("loaderFactor", "0 or more", tolerance);
        response.after(backend.clusterConnections().level(tolerance), heard -> {
            if (!heard) throw Fault.UNAVAILABLE.because("a node that has too many clients did not answer; try again");
            done(request, response, "Ok");
        });
    }

    private void write(JsonGenerator out, Api api, Loads loads) throws IOException {
        out.writeArrayFieldStart("detail");
        for (Loads.Node node : loads.nodes()) {
            out.writeStartObject();
            out.writeStringField("address", node.address().toString());
            out.writeNumberField("sdkConCount", node.clients());
            out.writeNumberField("conCount", node.connections());
            // Where v2 has them.
            Json.field(
                    out,
                    "metric",
                    Map.of(
                            "sdkConCount", Integer.toString(node.clients()),
                            "conCount", Integer.toString(node.connections())));
            out.writeEndObject();
        }
        out.writeEndArray();
        int members = backend.members().list().size();
        out.writeNumberField("memberCount", members);
        out.writeNumberField("metricsCount", loads.nodes().size());
        out.writeBooleanField("completed", loads.nodes().size() >= members);
        out.writeNumberField("max", loads.most());
        out.writeNumberField("min", loads.least());
        out.writeNumberField("avg", (int) loads.average());
        double threshold = Math.floor(loads.average()) * (1 + DEFAULT_TOLERANCE);
        if (api == Api.V2) out.writeNumberField("threshold", threshold);
        else out.writeStringField("threshold", Double.toString(threshold));
        out.writeNumberField("total", loads.total());
    }

    private static @Nullable NodeAddress destination(Request request) {
        String address = request.fields().text("redirectAddress");
        try {
            return address.isEmpty() ? null : NodeAddress.parse(address, 0);
        } catch (IllegalArgumentException e) {
            throw Fields.invalid("redirectAddress", "a node's host and main port", address);
        }
    }

    /** These routes of v2 have no envelope. */
    private static void data(Request request, Response response, ByteString json) {
        if (request.api() == Api.V2) response.json(json);
        else response.data(json);
    }

    private static void done(Request request, Response response, String v2Word) {
        if (request.api() == Api.V2) response.text(v2Word);
        else response.data(CoreApi.json(null));
    }
}
