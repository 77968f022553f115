package dev.muster.server.admin;

import dev.muster.access.audit.AuditEntry;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.NodeId;
import dev.muster.cluster.PeerSecret;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.LogStatus;
import dev.muster.consensus.Outcome;
import dev.muster.nacos.NacosServer;
import dev.muster.nacos.http.HttpEndpoint;
import dev.muster.nacos.wire.AccessBackend;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.Refusal;
import dev.muster.server.migrate.LocalStore;
import dev.muster.server.settings.Addresses;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Anyone who reaches the port may GET {@code challenge}, and {@code status} is open wherever the client routes are.
 * Everything else is a POST that proves the secret, and is audited. A refusal is plain text for the operator.
 */
public final class AdminRoutes implements Handler<HttpServerRequest> {
    private static final Logger logger = LoggerFactory.getLogger(AdminRoutes.class);
    private static final String GIVE_THE_SECRET =
            "give this command the node's --home, or the same " + "nacos.core.auth.server.identity.key and .value";

    private final Challenges challenges;
    private final Reporter reporter;
    private final LogNode log;
    private final AccessBackend access;
    private final Downloads downloads;
    private final StoreRoutes storeRoutes;

    public AdminRoutes(Vertx vertx, PeerSecret secret, Reporter reporter, LogNode log, Backend backend) {
        this.challenges = new Challenges(secret);
        this.reporter = reporter;
        this.log = log;
        this.access = backend.access();
        this.downloads = new Downloads(vertx);
        LocalStore store =
                new LocalStore(backend.configs().store(), access.store(), access.logins()::administratorStored);
        this.storeRoutes = new StoreRoutes(vertx, store, downloads);
    }

    @Override
    public void handle(HttpServerRequest request) {
        String route = String.valueOf(request.path()).substring(NacosServer.MUSTER_PATH.length());
        HttpServerResponse response = request.response();
        if (route.equals("challenge")) {
            answer(response, 200, challenges.issue());
            return;
        }
        boolean proved = challenges.accepts(
                request.getHeader(Challenges.CHALLENGE_HEADER),
                request.getHeader(Challenges.PROOF_HEADER),
                request.uri());
        if (route.equals("status")) {
            status(request, proved);
        } else if (!proved) {
            access.audit()
                    .record(AuditEntry.ofCommand(request.remoteAddress().hostAddress(), "command " + route, "", 403));
            answer(response, 403, "the node did not accept the secret; " + GIVE_THE_SECRET);
        } else {
            String address = request.remoteAddress().hostAddress();
            logger.info("{} asks for {}", address, request.uri());
            response.headersEndHandler(sent -> access.audit()
                    .record(AuditEntry.ofCommand(
                            address,
                            "command " + route,
                            Objects.toString(request.query(), ""),
                            response.getStatusCode())));
            try {
                manage(route, request);
            } catch (IllegalArgumentException e) {
                answer(response, 400, String.valueOf(e.getMessage()));
            }
        }
    }

    private void status(HttpServerRequest request, boolean proved) {
        try {
            if (!proved) HttpEndpoint.admitClient(access, request);
        } catch (Refusal refusal) {
            answer(request.response(), 403, refusal.reason() + ". Or " + GIVE_THE_SECRET);
            return;
        }
        request.response()
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                .end(reporter.report().toJson().toBuffer());
    }

    private void manage(String route, HttpServerRequest request) {
        HttpServerResponse response = request.response();
        String node = request.getParam("node", "");
        switch (route) {
            case "snapshot" -> downloads.send(response, log::saveBackup);
            case "add" -> answer(response, log.add(NodeAddress.parse(node, Addresses.DEFAULT_PORT)));
            case "add-observer" -> answer(response, log.addObserver(NodeAddress.parse(node, Addresses.DEFAULT_PORT)));
            case "remove" -> answer(response, log.remove(member(node)));
            case "transfer-leader" ->
                answer(response, log.transferLeadership(node.isEmpty() ? anotherVoter() : member(node)));
            default -> {
                if (!storeRoutes.handle(route, request)) answer(response, 404, "this Muster has no operation " + route);
            }
        }
    }

    /** By id, or by address if only one member has it. */
    private NodeId member(String name) {
        List<LogStatus.Member> members = log.status().members();
        List<LogStatus.Member> named = members.stream()
                .filter(member -> name.matches("\\p{XDigit}{16}")
                        ? member.id().toString().equalsIgnoreCase(name)
                        : NodeAddress.parse(name, Addresses.DEFAULT_PORT).equals(member.address()))
                .toList();
        if (named.size() == 1) return named.get(0).id();
        throw new IllegalArgumentException(
                (named.isEmpty() ? "no member is " : "several members are at ") + name + "; the members are "
                        + members.stream()
                                .map(member -> member.id() + " at " + member.address())
                                .collect(Collectors.joining(", ")));
    }

    private NodeId anotherVoter() {
        LogStatus status = log.status();
        return status.members().stream()
                .filter(member -> member.voter() && member.up() && !member.id().equals(status.leader()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no other voter is up to take over"))
                .id();
    }

    private static void answer(HttpServerResponse response, CompletableFuture<Outcome<String>> change) {
        Future.fromCompletionStage(change).onSuccess(outcome -> {
            if (outcome instanceof Outcome.Refused<String> refused) answer(response, 409, refused.reason());
            else if (outcome instanceof Outcome.Unknown<String> unknown)
                answer(response, 503, "the change may or may not take effect: " + unknown.reason());
            else answer(response, 200, outcome.orThrow());
        });
    }

    static void answer(HttpServerResponse response, int status, String text) {
        response.setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain;charset=UTF-8")
                .putHeader("X-Content-Type-Options", "nosniff")
                .end(text);
    }
}
