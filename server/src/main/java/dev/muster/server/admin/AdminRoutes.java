package dev.muster.server.admin;

import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.NodeId;
import dev.muster.cluster.PeerSecret;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.LogStatus;
import dev.muster.consensus.Outcome;
import dev.muster.nacos.NacosServer;
import dev.muster.server.settings.Addresses;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Anyone who reaches the port may GET {@code status} and {@code challenge}. Everything else is a POST that proves the
 * secret. A refusal is plain text for the operator.
 */
public final class AdminRoutes implements Handler<HttpServerRequest> {
    private static final Logger logger = LoggerFactory.getLogger(AdminRoutes.class);

    private final Challenges challenges;
    private final Reporter reporter;
    private final LogNode log;
    private final BackupSender backups;

    public AdminRoutes(Vertx vertx, PeerSecret secret, Reporter reporter, LogNode log) {
        this.challenges = new Challenges(secret);
        this.reporter = reporter;
        this.log = log;
        this.backups = new BackupSender(vertx, log);
    }

    @Override
    public void handle(HttpServerRequest request) {
        String route = String.valueOf(request.path()).substring(NacosServer.MUSTER_PATH.length());
        HttpServerResponse response = request.response();
        if (route.equals("status")) {
            response.putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                    .end(reporter.report().toJson().toBuffer());
        } else if (route.equals("challenge")) {
            answer(response, 200, challenges.issue());
        } else if (!challenges.accepts(
                request.getHeader(Challenges.CHALLENGE_HEADER),
                request.getHeader(Challenges.PROOF_HEADER),
                request.uri())) {
            answer(
                    response,
                    403,
                    "the node did not accept the secret; give this command the node's --home, or the same "
                            + "nacos.core.auth.server.identity.key and .value");
        } else {
            logger.info("{} asks for {}", request.remoteAddress().hostAddress(), request.uri());
            try {
                manage(route, request);
            } catch (IllegalArgumentException e) {
                answer(response, 400, String.valueOf(e.getMessage()));
            }
        }
    }

    private void manage(String route, HttpServerRequest request) {
        HttpServerResponse response = request.response();
        String node = request.getParam("node", "");
        switch (route) {
            case "snapshot" -> backups.send(response);
            case "add" -> answer(response, log.add(NodeAddress.parse(node, Addresses.DEFAULT_PORT)));
            case "remove" -> answer(response, log.remove(member(node)));
            case "transfer-leader" ->
                answer(response, log.transferLeadership(node.isEmpty() ? anotherVoter() : member(node)));
            default -> answer(response, 404, "this Muster has no operation " + route);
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
