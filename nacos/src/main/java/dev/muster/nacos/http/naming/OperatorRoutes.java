package dev.muster.nacos.http.naming;

import static dev.muster.access.Action.READ;
import static dev.muster.access.Action.WRITE;

import com.fasterxml.jackson.core.JsonGenerator;
import com.sun.management.OperatingSystemMXBean;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.nacos.wire.Refusal;
import dev.muster.nacos.wire.ServiceLists;
import dev.muster.naming.Census;
import dev.muster.naming.Client;
import dev.muster.naming.HeartbeatTiming;
import dev.muster.naming.inquiry.Tie;
import dev.muster.naming.inquiry.Tie.Relation;
import dev.muster.naming.stored.HealthChecks;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Naming as a whole: its figures, and the switches of Nacos, which in Muster are fixed. */
final class OperatorRoutes {
    private static final String ONLY_STATUS = "onlyStatus";

    private static final Map<String, Object> SWITCHES = Collections.unmodifiableMap(new TreeMap<>(Map.ofEntries(
            Map.entry("clientBeatInterval", HeartbeatTiming.DEFAULT.intervalMs()),
            Map.entry("defaultCacheMillis", ServiceLists.POLL_INTERVAL_MS),
            Map.entry("defaultPushCacheMillis", ServiceLists.POLL_INTERVAL_MS),
            Map.entry("checkTimes", HealthChecks.RESULTS_TO_FLIP),
            Map.entry("healthCheckEnabled", true),
            Map.entry("autoChangeHealthCheckEnabled", false),
            Map.entry("distroEnabled", true),
            Map.entry("enableStandalone", true),
            Map.entry("pushEnabled", true),
            Map.entry("lightBeatEnabled", true),
            Map.entry("defaultInstanceEphemeral", true),
            Map.entry("disableAddIP", false),
            Map.entry("sendBeatOnly", false),
            Map.entry("doubleWriteEnabled", false))));

    private final NamingBackend backend;

    OperatorRoutes(NamingBackend backend) {
        this.backend = backend;
    }

    void addTo(Routes routes) {
        Guard<Request> read = Guard.administrator(READ);
        String[] switches = {
            "/v1/ns/operator/switches",
            "/v1/ns/ops/switches",
            "/v2/ns/operator/switches",
            "/v2/ns/ops/switches",
            "/v3/admin/ns/ops/switches"
        };
        routes.add(HttpMethod.GET, read, OperatorRoutes::switches, switches)
                .add(HttpMethod.PUT, Guard.administrator(WRITE), OperatorRoutes::setSwitch, switches)
                .addWhen(ONLY_STATUS + "=false", HttpMethod.GET, read, this::metrics, "/v1/ns/operator/metrics")
                .add(
                        HttpMethod.GET,
                        read,
                        this::metrics,
                        "/v1/ns/ops/metrics",
                        "/v2/ns/operator/metrics",
                        "/v2/ns/ops/metrics",
                        "/v3/admin/ns/ops/metrics")
                .add(
                        HttpMethod.GET,
                        read,
                        OperatorRoutes::pushState,
                        "/v1/ns/operator/push/state",
                        "/v1/ns/ops/push/state")
                .add(HttpMethod.GET, read, this::health, "/v1/ns/health/server");
    }

    private static void switches(Request request, Response response) {
        response.data(Json.object(out -> {
            for (Map.Entry<String, Object> entry : SWITCHES.entrySet())
                Json.field(out, entry.getKey(), entry.getValue());
        }));
    }

    /** A script that sets a switch to the value that it has gets what it wants. */
    private static void setSwitch(Request request, Response response) {
        String entry = request.fields().required("entry");
        Object fixed = SWITCHES.get(entry);
        if (fixed == null) throw Fault.UNSUPPORTED.because("the switch " + Refusal.quote(entry) + " is not supported");
        if (!fixed.toString().equalsIgnoreCase(request.fields().required("value")))
            throw Fault.UNSUPPORTED.because("changing " + entry + " is not supported: it is always " + fixed);
        response.ok();
    }

    private static void pushState(Request request, Response response) {
        throw Fault.UNSUPPORTED.because("push/state is not supported; pushes are counted at /actuator/prometheus");
    }

    private void health(Request request, Response response) {
        int services = backend.naming().registry().census().services();
        response.json(
                Json.object(out -> out.writeStringField("msg", "Naming is healthy, with total services: " + services)));
    }

    private void metrics(Request request, Response response) {
        Json.Writer status =
                out -> out.writeStringField("status", backend.naming().distro().isDraining() ? "DOWN" : "UP");
        if (request.fields().bool(ONLY_STATUS, true)) {
            response.data(Json.object(status));
            return;
        }
        ClientRoutes.answer(
                backend,
                response,
                backend.clients().find(Relation.PRESENT, null, ""),
                ties -> Json.object(out -> {
                    status.write(out);
                    Census census = backend.naming().registry().census();
                    out.writeNumberField("serviceCount", census.services());
                    out.writeNumberField("instanceCount", census.instances());
                    out.writeNumberField(
                            "subscribeCount", backend.naming().subscriptions().count());
                    out.writeNumberField("clientCount", count(ties, tie -> true));
                    out.writeNumberField("connectionBasedClientCount", count(ties, Client.Kind.CONNECTION));
                    out.writeNumberField("ephemeralIpPortClientCount", count(ties, Client.Kind.EPHEMERAL_ADDRESS));
                    out.writeNumberField("persistentIpPortClientCount", count(ties, Client.Kind.PERSISTENT_ADDRESS));
                    out.writeNumberField(
                            "responsibleClientCount",
                            count(
                                    ties,
                                    tie -> tie.node().equals(backend.clients().self())));
                    if (request.api() != Api.V3) machine(out);
                }));
    }

    private static long count(List<Tie> ties, Client.Kind kind) {
        return count(ties, tie -> tie.client().kind() == kind);
    }

    private static long count(List<Tie> ties, Predicate<Tie> wanted) {
        return ties.stream()
                .filter(wanted)
                .map(tie -> tie.client().id())
                .distinct()
                .count();
    }

    private static void machine(JsonGenerator out) throws IOException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        double cpu = system.getCpuLoad();
        out.writeNumberField("cpu", Double.isNaN(cpu) ? 0 : cpu);
        out.writeNumberField("load", system.getSystemLoadAverage());
        out.writeNumberField("mem", 1 - (double) system.getFreeMemorySize() / system.getTotalMemorySize());
    }
}
