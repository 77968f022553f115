package dev.muster.nacos.http;

import com.google.protobuf.ByteString;
import dev.muster.grpc.Intake;
import dev.muster.nacos.http.archive.ArchiveApi;
import dev.muster.nacos.http.auth.AuthApi;
import dev.muster.nacos.http.config.ConfigApi;
import dev.muster.nacos.http.core.CoreApi;
import dev.muster.nacos.http.metrics.MetricsApi;
import dev.muster.nacos.http.naming.NamingApi;
import dev.muster.nacos.http.naming.UdpPushes;
import dev.muster.nacos.wire.AccessBackend;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Refusal;
import dev.muster.naming.Metadata;
import io.vertx.core.Context;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Receives the HTTP requests of one event loop, and hands each to its route. */
public final class HttpEndpoint {
    /** 1.x clients put an instance's metadata in the query, percent-encoded. */
    public static final int MAX_LINE_BYTES = 4 * Metadata.MAX_BYTES;

    private final Context context;
    private final String contextPath;
    private final Intake intake;
    private final Backend backend;
    private final Routes routes;
    private final ConfigApi configs;
    private final NamingApi naming;
    private final CoreApi core;
    private Door door;

    /** The context path is empty, or starts with a slash and does not end in one. */
    public HttpEndpoint(Context context, String contextPath, Backend backend, UdpPushes udp, Intake intake) {
        this.context = context;
        this.contextPath = contextPath;
        this.intake = intake;
        this.backend = backend;
        door = new Door(backend.access(), intake, false);
        routes = new Routes(backend.traffic());
        configs = new ConfigApi(routes, context, backend);
        naming = new NamingApi(routes, context, backend, udp);
        core = new CoreApi(routes, backend);
        ArchiveApi.addTo(routes, backend);
        AuthApi.addTo(routes, backend);
        MetricsApi.addTo(routes, context, backend);
    }

    /**
     * Before the first request, turns this into the endpoint of the console's port: its own pages may call it, every
     * route but login needs a token in a header, and the lack of one is answered with 401.
     */
    public HttpEndpoint forConsole(Consumer<Routes> ownRoutes) {
        door = new Door(backend.access(), intake, true);
        ownRoutes.accept(routes);
        return this;
    }

    /** For what is served beside the routes, and is open where client routes are. Throws a {@link Refusal}. */
    public static void admitClient(AccessBackend access, HttpServerRequest request) {
        Door.admitClient(access, request);
    }

    /** The limits of Vert.x that requests must fit. */
    public static HttpServerOptions withLimits(HttpServerOptions options) {
        return options.setMaxInitialLineLength(MAX_LINE_BYTES)
                .setMaxHeaderSize(64 * 1024)
                .setMaxChunkSize(64 * 1024)
                .setMaxFormFields(Parameters.MAX_COUNT)
                .setMaxFormAttributeSize(ConfigRequests.MAX_CONTENT_BYTES)
                .setMaxFormBufferedBytes(128 * 1024)
                .setHandle100ContinueAutomatically(true)
                .setIdleTimeout((int) TimeUnit.MILLISECONDS.toSeconds(ConfigApi.MAX_HOLD_MS) + 60);
    }

    public void handle(HttpServerRequest request) {
        String fullPath = Objects.requireNonNullElse(request.path(), "");
        boolean inContext = fullPath.startsWith(contextPath);
        String path = inContext ? fullPath.substring(contextPath.length()) : "";
        Api api = Api.of(path);
        Response response = new Response(request.response(), context, api);
        attempt(response, () -> {
            if (!inContext) throw Fault.NOT_FOUND.because("Muster's routes are under " + contextPath);
            door.refuseWebPages(request);
            Routes.Choice choice = routes.find(request.method(), path);
            receive(request, response, choice.takesFile(), (body, file) -> {
                Fields fields = Parameters.read(request, body);
                Routes.Entry entry = choice.pick(fields);
                response.countIn(entry.traffic());
                door.pass(
                        entry,
                        new Request(
                                request, api, fields, body, file, door.gate().nobody(), door),
                        response);
            });
        });
    }

    /** Requests are still served, but load balancers are told to send no more. */
    public void drain() {
        core.drain();
    }

    /** Answers the requests that are being held, so that their connections can close. */
    public void releaseLongPolls() {
        configs.release();
        naming.release();
    }

    /** After a refusal the rest of the body is read and dropped, so that the client gets the answer. */
    private void receive(
            HttpServerRequest request, Response response, boolean takesFile, BiConsumer<ByteString, ByteString> serve) {
        String declared = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        long length = declared == null ? -1 : Long.parseLong(declared);
        intake.checkSize(length);
        // An HTTP/2 stream can stay open after its last byte.
        boolean endsAtLength = request.version() != HttpVersion.HTTP_2;
        ByteString.Output upload = ByteString.newOutput(0);
        if (Parameters.isMultipart(request) && !request.method().equals(HttpMethod.GET)) {
            request.setExpectMultipart(true).uploadHandler(file -> {
                if (takesFile && upload.size() == 0)
                    file.handler(chunk -> upload.write(chunk.getBytes(), 0, chunk.length()));
                else
                    response.refuse(Fault.INVALID.because(Refusal.quote(file.name())
                            + " is a file upload; send it as a text field (with curl: -F 'name=<file')"));
            });
        }
        Intake.Pending body = intake.open();
        request.handler(chunk -> {
            boolean last = endsAtLength && body.size() + chunk.length() == length;
            if (response.isOpen() && !attempt(response, () -> body.add(chunk.getBytes(), last))) {
                body.take();
                request.setExpectMultipart(false);
            }
        });
        request.exceptionHandler(failure -> {
            body.take();
            response.refuse(Fault.INVALID.because("the body cannot be read: " + failure.getMessage()));
        });
        request.endHandler(end -> {
            ByteString whole = body.take();
            if (response.isOpen()) attempt(response, () -> serve.accept(whole, upload.toByteString()));
        });
    }

    private static boolean attempt(Response response, Runnable step) {
        try {
            step.run();
            return true;
        } catch (RuntimeException e) {
            response.refuse(e);
            return false;
        }
    }
}
