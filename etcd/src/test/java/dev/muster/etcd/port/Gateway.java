package dev.muster.etcd.port;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.Message;
import dev.muster.access.login.PasswordChecks;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.LogOptions;
import dev.muster.etcd.api.Member;
import dev.muster.etcd.duty.Duties;
import dev.muster.etcd.duty.Retention;
import dev.muster.etcd.rpc.Meter;
import dev.muster.etcd.store.EtcdMachine;
import dev.muster.etcd.store.Store;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** A standalone node's etcd port on loopback, and a client of its JSON gateway. In a body, {@code <text>} is Base64. */
final class Gateway implements AutoCloseable, EtcdPort.Host {
    private final Vertx vertx = Vertx.vertx();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final LogNode log;
    private final Duties duties;
    final int port;
    volatile boolean admits = true;
    final Store store;
    final EtcdPort server;

    /** As a node whose other data nobody may have. */
    Gateway(Path folder, boolean needsAuth, String rootPassword) throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        EtcdMachine machine = new EtcdMachine();
        log = LogNode.open(folder, List.of(machine), LogOptions.defaults());
        store = new Store(log, machine, () -> 64 << 20);
        PasswordChecks passwords = new PasswordChecks(Runnable::run);
        duties = new Duties(
                store,
                new Retention(Duration.ZERO, 0),
                null,
                rootPassword == null ? null : () -> passwords.hash(rootPassword, InetAddress.getLoopbackAddress()));
        var options = new PortOptions(
                List.of("127.0.0.1"),
                port,
                null,
                false,
                needsAuth,
                rootPassword,
                Duration.ofMinutes(5),
                Duration.ofMillis(100));
        server = new EtcdPort(options, store, Member.getDefaultInstance(), passwords, false, this, 2);
        vertx.deployVerticle(server).await();
    }

    static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    JsonObject post(String route, String body, String... headers) {
        return begin(route, body, headers).join();
    }

    CompletableFuture<JsonObject> begin(String route, String body, String... headers) {
        return client.sendAsync(request(route, body, headers), HttpResponse.BodyHandlers.ofString())
                .thenApply(response -> new JsonObject(response.body()));
    }

    /** Each call of the result waits for the next message. */
    Supplier<JsonObject> stream(String route, String body, String... headers) {
        BlockingQueue<String> lines = new LinkedBlockingQueue<>();
        var unused = client.sendAsync(request(route, body, headers), HttpResponse.BodyHandlers.ofLines())
                .thenAcceptAsync(response -> response.body().forEach(lines::add), task -> new Thread(task).start());
        return () -> {
            String line = await().pollInterval(Duration.ofMillis(5))
                    .atMost(Duration.ofMinutes(1))
                    .until(lines::poll, Objects::nonNull);
            return new JsonObject(line).getJsonObject("result");
        };
    }

    /** The body of the response to one gRPC call, with its frame's header. */
    Buffer grpc(String path, Message request) {
        Buffer frame = Buffer.buffer()
                .appendByte((byte) 0)
                .appendInt(request.getSerializedSize())
                .appendBytes(request.toByteArray());
        var http2 = vertx.createHttpClient(
                new HttpClientOptions().setProtocolVersion(HttpVersion.HTTP_2).setHttp2ClearTextUpgrade(false));
        return http2.request(HttpMethod.POST, port, "127.0.0.1", path)
                .compose(call -> call.putHeader("content-type", "application/grpc")
                        .send(frame)
                        .compose(HttpClientResponse::body))
                .eventually(() -> http2.close())
                .await();
    }

    void stopServing() {
        vertx.undeploy(server.deploymentID()).await();
    }

    private HttpRequest request(String route, String body, String... headers) {
        String json = Pattern.compile("<(.*?)>")
                .matcher(body.replace('\'', '"'))
                .replaceAll(text -> '"' + base64(text.group(1)) + '"');
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/v3/" + route))
                .POST(HttpRequest.BodyPublishers.ofString(json));
        return (headers.length == 0 ? request : request.headers(headers)).build();
    }

    @Override
    public boolean admit() {
        return admits;
    }

    @Override
    public void closed() {}

    @Override
    public Meter meter(String operation) {
        return (startedNanos, status) -> {};
    }

    @Override
    public void close() {
        vertx.close().await();
        duties.close();
        log.close();
    }
}
