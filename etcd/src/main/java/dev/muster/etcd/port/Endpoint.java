package dev.muster.etcd.port;

import static java.util.Objects.requireNonNull;

import dev.muster.consensus.Outcome;
import dev.muster.etcd.format.Stored;
import dev.muster.etcd.rpc.Loop;
import dev.muster.etcd.rpc.Meter;
import dev.muster.etcd.rpc.Method;
import dev.muster.etcd.rpc.Rpc;
import dev.muster.etcd.rpc.Wire;
import dev.muster.etcd.service.Services;
import dev.muster.etcd.store.Accounts;
import dev.muster.etcd.store.EtcdError;
import dev.muster.grpc.Http2;
import dev.muster.grpc.Intake;
import dev.muster.grpc.Status;
import dev.muster.grpc.StatusException;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes the requests of one event loop to their methods. */
final class Endpoint {
    static final long CHECK_MS = 250;

    /** Of an import's part; JSON of a request is a third larger than the request, too. */
    static final int MAX_MESSAGE_BYTES = 4 << 20;

    private static final int MAX_GRPC_BYTES = 2 << 20;

    /** As in etcd, streams that need a leader sit out three election timeouts. */
    private static final int LEADERLESS_CHECKS = 12;

    private static final CharSequence HAS_LEADER = HttpHeaders.createOptimized("hasleader");

    private final Loop loop;
    private final Gate gate;
    private final Intake intake;
    private final Probes probes;
    private final Map<String, Method<?>> byPath = new HashMap<>();
    private final Map<String, Method<?>> byRoute = new HashMap<>();
    private final Map<String, Meter> meters = new HashMap<>();
    private final Strangers strangers = new Strangers();
    private int doubted;
    private int leaderless;
    private boolean stopping;

    private record Arrival(
            HttpServerRequest request, Method<?> method, Function<Intake, Wire> wire, boolean needsLeader) {}

    Endpoint(Loop loop, Gate gate, Intake intake, Probes probes, List<Method<?>> methods, EtcdPort.Host host) {
        this.loop = loop;
        this.gate = gate;
        this.intake = intake;
        this.probes = probes;
        for (Method<?> method : methods) {
            byPath.put(method.path(), method);
            meters.put(method.path(), host.meter(method.path().substring(1)));
            for (String route : method.routes()) {
                byRoute.put("/v3/" + route, method);
                byRoute.put("/v3beta/" + route, method);
            }
        }
    }

    void handle(HttpServerRequest request) {
        if (Http2.isGrpc(request)) grpc(request);
        else if (!probes.answer(request)) gateway(request);
    }

    /** Ends the streams that may not go on. Call it every {@link #CHECK_MS}. */
    void check() {
        strangers.endOld();
        leaderless = loop.headers().hasLeader() ? 0 : Math.min(leaderless + 1, LEADERLESS_CHECKS);
        StatusException closure = closure(true);
        if (closure == null && leaderless < LEADERLESS_CHECKS) return;
        for (Rpc rpc : List.copyOf(loop.lasting())) {
            if (closure != null) rpc.fail(closure);
            else if (rpc.needsLeader()) rpc.fail(EtcdError.NO_LEADER.exception());
        }
    }

    /** Sends clients to other nodes. Calls that will end by themselves are left to. */
    void stop() {
        stopping = true;
        check();
    }

    private void grpc(HttpServerRequest request) {
        Method<?> method = byPath.get(request.path());
        boolean imports = method != null && method.path().equals(Services.IMPORT);
        Function<Intake, Wire> wire = room -> new GrpcWire(request, room, imports ? MAX_MESSAGE_BYTES : MAX_GRPC_BYTES);
        if (method == null) wire.apply(intake).fail(Status.UNIMPLEMENTED.because("unknown method"));
        else admit(new Arrival(request, method, wire, "true".equals(request.getHeader(HAS_LEADER))));
    }

    /** Browsers name the page's origin in every POST. No page has business here, and any could reach a port on loopback. */
    private void gateway(HttpServerRequest request) {
        Method<?> method = byRoute.get(request.path());
        HttpServerResponse response = request.response();
        if (method == null) JsonWire.refuse(response, 404, Status.NOT_FOUND.because("Not Found"));
        else if (!request.method().equals(HttpMethod.POST))
            JsonWire.refuse(response, 405, Status.UNIMPLEMENTED.because("Method Not Allowed"));
        else if (request.getHeader(HttpHeaders.ORIGIN) != null)
            JsonWire.refuse(response, 403, Status.PERMISSION_DENIED.because("requests from web pages are refused"));
        else
            admit(new Arrival(
                    request,
                    method,
                    room -> new JsonWire(request, method, room),
                    "true".equals(request.getHeader("Grpc-Metadata-hasleader"))));
    }

    private void admit(Arrival call) {
        Accounts accounts = loop.store().state().accounts();
        Stored.Caller caller = gate.identify(call.request, accounts);
        StatusException refusal = closure(call.method.streams());
        if (refusal == null && call.needsLeader && !loop.headers().hasLeader())
            refusal = EtcdError.NO_LEADER.exception();
        if (caller != null && (!isStranger(caller, accounts) || Strangers.mayCall(call.method)))
            serve(call, caller, accounts, refusal);
        else if (refusal == null && doubted < Strangers.MAX_CALLS) judgeWhenCurrent(call);
        else judge(call, refusal);
    }

    /** This node may not have heard yet of the token's user, or that auth is off. */
    private void judgeWhenCurrent(Arrival call) {
        AtomicBoolean gone = new AtomicBoolean();
        call.request.pause().response().closeHandler(closed -> gone.set(true));
        doubted++;
        loop.catchUp(outcome -> {
            doubted--;
            if (gone.get()) return;
            judge(
                    call,
                    outcome instanceof Outcome.Applied
                            ? closure(call.method.streams())
                            : EtcdError.NO_LEADER.exception());
            if (!call.request.isEnded()) call.request.resume();
        });
    }

    private void judge(Arrival call, @Nullable StatusException refusal) {
        Accounts accounts = loop.store().state().accounts();
        serve(call, gate.identifyAtLast(call.request, accounts), accounts, refusal);
    }

    private void serve(Arrival call, Stored.Caller caller, Accounts accounts, @Nullable StatusException refusal) {
        boolean stranger = isStranger(caller, accounts);
        Wire wire = call.wire.apply(stranger ? strangers.intake() : intake);
        Rpc rpc = new Rpc(loop, call.request, wire, call.needsLeader, requireNonNull(meters.get(call.method.path())));
        rpc.run(() -> {
            if (refusal != null) throw refusal;
            if (stranger && !Strangers.mayCall(call.method)) accounts.requireLogin(caller);
            if (stranger) strangers.add(rpc);
            rpc.serve(call.method, caller);
        });
    }

    private static boolean isStranger(Stored.Caller caller, Accounts accounts) {
        return accounts.enabled() && caller.getName().isEmpty();
    }

    /** A stopping node still serves a single call: its sender has yet to hear the news, and no client repeats a write. */
    private @Nullable StatusException closure(boolean lasts) {
        return stopping && lasts
                ? EtcdError.STOPPED.exception()
                : gate.closure(loop.store().state().accounts());
    }
}
