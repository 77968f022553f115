package dev.muster.server.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.nacos.wire.Gate;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Calls the HTTP API of one Muster or Nacos as one user. Any thread; every method blocks. An error that the server
 * answers with is a {@link RefusedException}.
 */
public final class NacosClient {
    /** An import or export of a large namespace may wait for its turn. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private static final int MAX_REASON = 500;

    private final HttpClient http;
    private final URI base;
    private final @Nullable Credentials credentials;
    private String token = "";
    private long renewAtNanos;

    public record Credentials(String user, String password) {
        @Override
        public String toString() {
            return user;
        }
    }

    /** @param base ends with the context path, and no slash */
    public NacosClient(HttpClient http, URI base, @Nullable Credentials credentials) {
        this.http = http;
        this.base = base;
        this.credentials = credentials;
    }

    /** The whole answer, with its envelope if it has one. */
    public JsonObject get(String path, Map<String, ?> parameters) throws IOException {
        return json(download(path, parameters));
    }

    /** The object in the envelope. */
    public JsonObject data(String path, Map<String, ?> parameters) throws IOException {
        if (get(path, parameters).getValue("data") instanceof JsonObject data) return data;
        throw notNacos();
    }

    public byte[] download(String path, Map<String, ?> parameters) throws IOException {
        return send(authorized(path + "?" + encode(parameters)));
    }

    public void write(String method, String path, Map<String, ?> form) throws IOException {
        json(send(withForm(authorized(path), method, form)));
    }

    /** Posts a multipart form whose one field is {@code file}. */
    public JsonObject upload(String path, Map<String, ?> parameters, byte[] file) throws IOException {
        String boundary = UUID.randomUUID().toString();
        String head = "--" + boundary + "\r\nContent-Disposition: form-data; name=\"file\"; filename=\"configs.zip\""
                + "\r\nContent-Type: application/zip\r\n\r\n";
        String tail = "\r\n--" + boundary + "--\r\n";
        return json(send(authorized(path + "?" + encode(parameters))
                .header("Content-Type", "multipart/form-data; boundary=" + boundary)
                .POST(BodyPublishers.ofByteArrays(List.of(head.getBytes(UTF_8), file, tail.getBytes(UTF_8))))));
    }

    @Override
    public String toString() {
        return base.toString();
    }

    private HttpRequest.Builder authorized(String pathAndQuery) throws IOException {
        HttpRequest.Builder request = request(pathAndQuery);
        return credentials == null ? request : request.header("Authorization", "Bearer " + token(credentials));
    }

    /** Renewed halfway through its life, so that a watch or a long copy outlasts it. */
    private synchronized String token(Credentials who) throws IOException {
        if (token.isEmpty() || System.nanoTime() - renewAtNanos > 0) {
            JsonObject granted = login(who);
            if (!(granted.getValue("accessToken") instanceof String text) || !text.matches("[!-~]+")) throw notNacos();
            // A Muster whose client routes are open turns a wrong password away with this token, and says why.
            if (text.equals(Gate.EMPTY_TOKEN) && granted.getValue("message") instanceof String reason)
                throw cannotLogIn(who, reason.substring(reason.indexOf(':') + 1).strip());
            token = text;
            renewAtNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(granted.getLong("tokenTtl", 0L)) / 2;
        }
        return token;
    }

    private JsonObject login(Credentials who) throws IOException {
        Map<String, String> form = Map.of("username", who.user(), "password", who.password());
        try {
            try {
                return json(send(withForm(request("/v3/auth/user/login"), "POST", form)));
            } catch (RefusedException e) {
                if (!e.lacksRoute()) throw e;
                return json(send(withForm(request("/v1/auth/login"), "POST", form)));
            }
        } catch (RefusedException e) {
            throw cannotLogIn(who, e.getMessage());
        }
    }

    private IOException cannotLogIn(Credentials who, @Nullable String reason) {
        return new IOException("cannot log in to " + base + " as " + who.user() + ": " + reason);
    }

    private HttpRequest.Builder request(String pathAndQuery) {
        return HttpRequest.newBuilder(URI.create(base + pathAndQuery)).timeout(PATIENCE);
    }

    private static HttpRequest.Builder withForm(HttpRequest.Builder request, String method, Map<String, ?> form) {
        return request.header("Content-Type", "application/x-www-form-urlencoded;charset=UTF-8")
                .method(method, BodyPublishers.ofString(encode(form)));
    }

    private static String encode(Map<String, ?> parameters) {
        return parameters.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + URLEncoder.encode(String.valueOf(entry.getValue()), UTF_8))
                .collect(Collectors.joining("&"));
    }

    private byte[] send(HttpRequest.Builder request) throws IOException {
        HttpResponse<byte[]> response;
        try {
            response = http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException | InterruptedException e) {
            throw NoAnswer.from(base, e);
        }
        if (response.statusCode() == 200) return response.body();
        try {
            throw refusal(response.statusCode(), new JsonObject(Buffer.buffer(response.body())));
        } catch (DecodeException e) {
            throw refusal(response.statusCode(), JsonObject.of("message", new String(response.body(), UTF_8)));
        }
    }

    /** Some errors come with status 200. The code of success is 0 in v2 and v3, and 200 in v1. */
    private JsonObject json(byte[] body) throws IOException {
        JsonObject answer;
        try {
            // Nacos 2 answers a question about a missing config with nothing.
            answer = body.length == 0 ? new JsonObject() : new JsonObject(Buffer.buffer(body));
        } catch (DecodeException e) {
            throw notNacos();
        }
        if (answer.getValue("code") instanceof Integer code && code != 0 && code != 200) throw refusal(200, answer);
        return answer;
    }

    private static RefusedException refusal(int status, JsonObject answer) {
        Object detail = answer.getValue("data") instanceof String text ? text : answer.getValue("message");
        String reason = detail == null || detail.toString().isBlank()
                ? "HTTP status " + status
                : detail.toString().strip();
        return new RefusedException(
                status,
                answer.getValue("code") instanceof Integer code ? code : -1,
                reason.substring(0, Math.min(reason.length(), MAX_REASON)));
    }

    private IOException notNacos() {
        return new IOException("what answers at " + base + " is not the API of a Muster or a Nacos");
    }
}
