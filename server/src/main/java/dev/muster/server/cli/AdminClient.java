package dev.muster.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.PeerSecret;
import dev.muster.nacos.NacosServer;
import dev.muster.server.admin.Challenges;
import dev.muster.server.admin.NodeReport;
import dev.muster.server.settings.Addresses;
import dev.muster.server.settings.SettingException;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;

/** Calls the {@link AdminRoutes} of nodes. Any thread; every method blocks. */
final class AdminClient {
    private static final Duration QUICK = Duration.ofSeconds(5);
    private static final Duration STALL = Duration.ofSeconds(30);
    /** Adding a node waits for it to catch up. */
    private static final Duration SLOW = Duration.ofMinutes(10);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .connectTimeout(QUICK)
            .build();

    /** Reads {@code host[:port]}, also with the {@code http://} and the path that people paste along. */
    static NodeAddress address(String text) {
        try {
            return NodeAddress.parse(
                    text.strip().replaceFirst("^http://", "").replaceFirst("/.*", ""), Addresses.DEFAULT_PORT);
        } catch (IllegalArgumentException e) {
            throw new SettingException("'" + text + "' is not a node's address: " + e.getMessage());
        }
    }

    NodeReport status(NodeAddress node) throws IOException {
        String json = text(send(node, request(node, "status").timeout(QUICK)));
        try {
            return NodeReport.fromJson(new JsonObject(json));
        } catch (RuntimeException e) {
            throw notMuster(node);
        }
    }

    /** Returns the body of the answer, which the caller closes. */
    InputStream manage(NodeAddress node, PeerSecret secret, String routeAndQuery) throws IOException {
        String challenge = text(send(node, request(node, "challenge").timeout(QUICK)));
        if (!challenge.matches("[\\w-]{1,64}")) throw notMuster(node);
        return send(
                node,
                request(node, routeAndQuery)
                        .timeout(SLOW)
                        .header(Challenges.CHALLENGE_HEADER, challenge)
                        .header(
                                Challenges.PROOF_HEADER,
                                Challenges.proof(secret, challenge, NacosServer.MUSTER_PATH + routeAndQuery))
                        .POST(HttpRequest.BodyPublishers.noBody()));
    }

    static String text(InputStream body) throws IOException {
        try (body) {
            return new String(body.readNBytes(1 << 20), UTF_8);
        }
    }

    private static HttpRequest.Builder request(NodeAddress node, String route) {
        return HttpRequest.newBuilder(URI.create("http://" + node + NacosServer.MUSTER_PATH + route));
    }

    private InputStream send(NodeAddress node, HttpRequest.Builder request) throws IOException {
        HttpResponse<InputStream> response;
        try {
            response = http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        } catch (IOException | InterruptedException e) {
            throw new IOException("no answer from " + node + ": " + cause(e), e);
        }
        InputStream body = new TimedBody(response.body(), STALL);
        if (response.statusCode() == 200) return body;
        String reason = text(body);
        throw response.request().method().equals("GET") ? notMuster(node) : new IOException(reason);
    }

    /** The JDK's client leaves the message out of the usual failures. */
    private static String cause(Exception failure) {
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof UnresolvedAddressException) return "the name does not resolve";
        }
        if (failure instanceof HttpTimeoutException) return "it timed out";
        return failure instanceof ConnectException ? "the connection failed" : String.valueOf(failure.getMessage());
    }

    private static IOException notMuster(NodeAddress node) {
        return new IOException("what answers at " + node + " is not a Muster node");
    }
}
