package dev.muster.acceptance.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * HTTP/1.1 calls below one base URL. Parameters are given as name, value, name, value; POST and PUT send them as a
 * form, the other methods in the query. A call that gets no reply throws {@link UncheckedIOException}. Any thread.
 */
public final class Http {
    private final HttpClient client;
    private final String base;
    private final Map<String, String> headers;
    private final @Nullable Session session;

    public Http(String base) {
        this(
                HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .proxy(HttpClient.Builder.NO_PROXY)
                        .build(),
                base,
                Map.of(),
                null);
    }

    private Http(HttpClient client, String base, Map<String, String> headers, @Nullable Session session) {
        this.client = client;
        this.base = base;
        this.headers = headers;
        this.session = session;
    }

    Http below(String path) {
        return new Http(client, base + path, headers, session);
    }

    Http in(Session administrator) {
        return new Http(client, base, headers, administrator);
    }

    /** A copy that does not log in by itself. */
    public Http anonymous() {
        return new Http(client, base, headers, null);
    }

    /** A copy that also sends this header. One with a token of its own does not log in by itself. */
    public Http with(String header, Object value) {
        var more = new HashMap<>(headers);
        more.put(header, value.toString());
        return new Http(
                client, base, more, header.equals("accessToken") || header.equals("Authorization") ? null : session);
    }

    public Reply get(String path, Object... parameters) {
        return call("GET", path, parameters);
    }

    public Reply post(String path, Object... parameters) {
        return call("POST", path, parameters);
    }

    public Reply put(String path, Object... parameters) {
        return call("PUT", path, parameters);
    }

    public Reply delete(String path, Object... parameters) {
        return call("DELETE", path, parameters);
    }

    public Reply call(String method, String path, Object... parameters) {
        try {
            return send(method, path, parameters).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof AssertionError failedLogin) {
                throw failedLogin;
            }
            throw e.getCause() instanceof IOException cause ? new UncheckedIOException(cause) : e;
        }
    }

    /** Like {@link #call}, without waiting. */
    public CompletableFuture<Reply> send(String method, String path, Object... parameters) {
        String encoded = Json.object(parameters).entrySet().stream()
                .map(entry -> entry.getKey() + "=" + URLEncoder.encode(String.valueOf(entry.getValue()), UTF_8))
                .collect(Collectors.joining("&"));
        var request = HttpRequest.newBuilder().timeout(Await.PATIENCE);
        if (method.equals("POST") || method.equals("PUT")) {
            request.uri(URI.create(base + path))
                    .header("Content-Type", "application/x-www-form-urlencoded")
                    .method(method, BodyPublishers.ofString(encoded));
        } else {
            request.uri(URI.create(base + path + (encoded.isEmpty() ? "" : "?" + encoded)))
                    .method(method, BodyPublishers.noBody());
        }
        headers.forEach(request::setHeader);
        return send(request, encoded);
    }

    /** Posts a body as it is. */
    public Reply postBody(String pathAndQuery, String contentType, byte[] body) {
        var request = HttpRequest.newBuilder(URI.create(base + pathAndQuery))
                .timeout(Await.PATIENCE)
                .header("Content-Type", contentType)
                .POST(BodyPublishers.ofByteArray(body));
        headers.forEach(request::setHeader);
        return send(request, "").join();
    }

    /** Logs in only when the node asks for it, so that tests of open routes need no accounts, and so no quorum. */
    private CompletableFuture<Reply> send(HttpRequest.Builder request, String parameters) {
        Session administrator = session;
        String token = administrator == null ? null : administrator.current();
        return send(request, token, parameters)
                .thenCompose(reply -> administrator != null
                                && reply.status() == 403
                                && reply.text().matches("(?s).*(needs a login|log in again).*")
                        ? CompletableFuture.supplyAsync(() -> administrator.renew(token))
                                .thenCompose(fresh -> send(request, fresh, parameters))
                        : CompletableFuture.completedFuture(reply));
    }

    private CompletableFuture<Reply> send(HttpRequest.Builder request, @Nullable String token, String parameters) {
        if (token != null) {
            request.setHeader("accessToken", token);
        }
        return client.sendAsync(request.build(), BodyHandlers.ofByteArray())
                .thenApply(response -> new Reply(response, parameters));
    }
}
