package dev.muster.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.PeerSecret;
import dev.muster.nacos.NacosServer;
import dev.muster.server.Printable;
import dev.muster.server.admin.Challenges;
import dev.muster.server.admin.NodeReport;
import dev.muster.server.remote.NoAnswer;
import dev.muster.server.settings.Addresses;
import dev.muster.server.settings.Setting;
import dev.muster.server.settings.SettingException;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;

/** Calls the {@link dev.muster.server.admin.AdminRoutes} of nodes. Any thread; every method blocks. */
final class AdminClient {
    private static final Duration QUICK = Duration.ofSeconds(5);
    private static final Duration STALL = Duration.ofSeconds(30);
    /** Adding a node waits for it to catch up. */
    private static final Duration SLOW = Duration.ofMinutes(10);

    private final NodeHttp http;
    private final Optional<PeerSecret> secret;

    /** It proves the secret of this home, if that has one. */
    AdminClient(NodeHttp http, HomeOptions home) throws IOException {
        this.http = http;
        this.secret = home.secret();
    }

    /** Reads {@code host[:port]}, also with the scheme and the path that people paste along. */
    static NodeAddress address(String text) {
        try {
            return NodeAddress.parse(
                    text.strip().replaceFirst("(?i)^https?://", "").replaceFirst("/.*", ""), Addresses.DEFAULT_PORT);
        } catch (IllegalArgumentException e) {
            throw new SettingException("'" + text + "' is not a node's address: " + e.getMessage());
        }
    }

    /** A node whose clients need no login gives this without the secret. */
    NodeReport status(NodeAddress node) throws IOException {
        HttpRequest.Builder request = secret.isPresent() ? signed(node, "status") : request(node, "status");
        String json = text(send(node, request.timeout(QUICK)));
        try {
            return NodeReport.fromJson(new JsonObject(json));
        } catch (RuntimeException e) {
            throw notMuster(node);
        }
    }

    /** Returns the body of the answer, which the caller closes. */
    InputStream manage(NodeAddress node, String routeAndQuery) throws IOException {
        return send(node, signed(node, routeAndQuery).timeout(SLOW).POST(HttpRequest.BodyPublishers.noBody()));
    }

    void upload(NodeAddress node, String route, byte[] body) throws IOException {
        String routeAndQuery = route + "?" + Challenges.BODY_PARAMETER + "=" + Challenges.digest(body);
        text(send(
                node,
                signed(node, routeAndQuery)
                        .timeout(STALL.multipliedBy(2))
                        .POST(HttpRequest.BodyPublishers.ofByteArray(body))));
    }

    static String text(InputStream body) throws IOException {
        try (body) {
            return new String(body.readNBytes(1 << 20), UTF_8);
        }
    }

    private HttpRequest.Builder signed(NodeAddress node, String routeAndQuery) throws IOException {
        PeerSecret known = secret.orElseThrow(() -> new SettingException(
                "this command needs the peer secret: give it the node's --home, or set MUSTER_PEER_SECRET, or "
                        + Setting.SECRET_KEY.key() + " and " + Setting.SECRET_VALUE.key()));
        String challenge = text(send(node, request(node, "challenge").timeout(QUICK)));
        if (!challenge.matches("[\\w.-]{1,256}")) throw notMuster(node);
        return request(node, routeAndQuery)
                .header(Challenges.CHALLENGE_HEADER, challenge)
                .header(
                        Challenges.PROOF_HEADER,
                        Challenges.proof(known, challenge, NacosServer.MUSTER_PATH + routeAndQuery));
    }

    private HttpRequest.Builder request(NodeAddress node, String route) {
        return HttpRequest.newBuilder(http.uri(node, NacosServer.MUSTER_PATH + route));
    }

    private InputStream send(NodeAddress node, HttpRequest.Builder request) throws IOException {
        HttpResponse<InputStream> response;
        try {
            response = http.client().send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        } catch (IOException | InterruptedException e) {
            throw NoAnswer.from(node, e);
        }
        InputStream body = new TimedBody(response.body(), STALL);
        if (response.statusCode() == 200) return body;
        String reason = Printable.line(text(body));
        if (!response.request().method().equals("GET")) throw new IOException(reason);
        throw response.statusCode() == 403 ? new IOException(node + " refused: " + reason) : notMuster(node);
    }

    private static IOException notMuster(NodeAddress node) {
        return new IOException("what answers at " + node + " is not a Muster node");
    }
}
