package dev.muster.fuzz;

import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One request as Vert.x hands it over, and its response, which refuses misuse as Vert.x's does. For the event loop. */
public final class Exchange {
    public static final SocketAddress ADDRESS = SocketAddress.inetSocketAddress(1, "127.0.0.1");

    public final MultiMap headers = HttpHeaders.headers();

    private final Map<String, Handler<Object>> handlers = new HashMap<>();
    private final MultiMap answerHeaders = HttpHeaders.headers();
    private final Buffer answer = Buffer.buffer();
    private final CompletableFuture<String> answered = new CompletableFuture<>();
    private final HttpServerResponse response = Fake.of(HttpServerResponse.class, this::respond);
    private final HttpConnection connection;
    private final HttpMethod method;
    private final String uri;
    private HttpVersion version = HttpVersion.HTTP_1_1;
    private int status = 200;
    private boolean headWritten;
    private boolean ended;
    private boolean closed;

    public Exchange(HttpConnection connection, HttpMethod method, String uri) {
        this.connection = connection;
        this.method = method;
        this.uri = uri;
    }

    public static Exchange grpc(HttpConnection connection, String path) {
        Exchange call = new Exchange(connection, HttpMethod.POST, path);
        call.version = HttpVersion.HTTP_2;
        call.headers.set(HttpHeaders.CONTENT_TYPE, "application/grpc");
        return call;
    }

    public static byte[] grpcFrame(byte[] message) {
        return ByteBuffer.allocate(5 + message.length)
                .put((byte) 0)
                .putInt(message.length)
                .put(message)
                .array();
    }

    /** For the endpoints that only tell one connection from another. */
    public static HttpConnection connection() {
        return Fake.of(HttpConnection.class, (name, arguments) -> Fake.NOTHING);
    }

    public Exchange open(Consumer<HttpServerRequest> endpoint) {
        endpoint.accept(Fake.of(HttpServerRequest.class, this::ask));
        return this;
    }

    /** In two chunks, as the network may cut it anywhere. */
    public Exchange send(byte[] bytes) {
        Buffer whole = Buffer.buffer(bytes);
        int cut = Math.floorMod(whole.hashCode(), bytes.length + 1);
        if (cut > 0) fire("handler", whole.getBuffer(0, cut));
        if (cut < bytes.length) fire("handler", whole.getBuffer(cut, bytes.length));
        return this;
    }

    public void end() {
        ended = true;
        fire("endHandler", null);
    }

    /** The client goes away. */
    public void close() {
        closed = true;
        if (!answered.isDone()) fire("closeHandler", null);
    }

    /** Blocks. The status, gRPC's if there is one, and the body. */
    public String answer() {
        return answered.orTimeout(30, TimeUnit.SECONDS).join();
    }

    private Object ask(String name, Object[] arguments) {
        int query = uri.indexOf('?');
        return switch (name) {
            case "method" -> method;
            case "version" -> version;
            case "uri" -> uri;
            case "path" -> query < 0 ? uri : uri.substring(0, query);
            case "query" -> query < 0 ? null : uri.substring(query + 1);
            case "headers" -> headers;
            case "getHeader" -> headers.get((CharSequence) arguments[0]);
            case "formAttributes" -> MultiMap.caseInsensitiveMultiMap();
            case "authority" -> null;
            case "remoteAddress", "localAddress" -> ADDRESS;
            case "connection" -> connection;
            case "response" -> response;
            case "isEnded" -> ended;
            default -> keepHandler(name, arguments);
        };
    }

    private Object respond(String name, Object[] arguments) {
        return switch (name) {
            case "headWritten" -> headWritten;
            case "ended" -> answered.isDone();
            case "closed" -> closed;
            case "writeQueueFull" -> false;
            case "headers", "trailers" -> answerHeaders;
            case "putHeader", "putTrailer" -> {
                if (headWritten && name.equals("putHeader")) throw new IllegalStateException("the head is sent");
                answerHeaders.set((CharSequence) arguments[0], (CharSequence) arguments[1]);
                yield Fake.NOTHING;
            }
            case "setStatusCode" -> {
                status = (Integer) arguments[0];
                yield Fake.NOTHING;
            }
            case "write", "end" -> write(arguments == null ? "" : arguments[0], name.equals("end"));
            default -> keepHandler(name, arguments);
        };
    }

    private Future<Void> write(Object data, boolean last) {
        if (answered.isDone()) throw new IllegalStateException("the response has ended");
        headWritten = true;
        answer.appendBuffer(data instanceof Buffer bytes ? bytes : Buffer.buffer((String) data));
        if (last) {
            fire("bodyEndHandler", null);
            String grpcStatus = answerHeaders.get("grpc-status");
            answered.complete((grpcStatus == null ? status : grpcStatus) + " " + answer);
        }
        return Future.succeededFuture();
    }

    @SuppressWarnings("unchecked") // each is fired with what its setter declares
    private Object keepHandler(String setter, Object[] arguments) {
        if (arguments != null && arguments[0] instanceof Handler<?> handler)
            handlers.put(setter, (Handler<Object>) handler);
        return Fake.NOTHING;
    }

    private void fire(String setter, Object event) {
        handlers.getOrDefault(setter, ignored -> {}).handle(event);
    }
}
