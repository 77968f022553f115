package dev.muster.nacos.http;

import com.google.protobuf.ByteString;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.ConfigJson;
import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Intake;
import dev.muster.nacos.wire.Refusal;
import dev.muster.nacos.wire.ServiceLists;
import dev.muster.naming.Metadata;
import io.vertx.core.Context;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Receives the HTTP requests of one event loop, and hands each to its route. */
public final class HttpEndpoint {
    /** 1.x clients put an instance's metadata in the query, percent-encoded. */
    public static final int MAX_LINE_BYTES = 4 * Metadata.MAX_BYTES;

    private final Context context;
    private final String contextPath;
    private final Intake intake;
    private final Routes routes = new Routes();
    private final ServerRoutes serverRoutes = new ServerRoutes();
    private final LongPolls longPolls;

    /** The context path is empty, or starts with a slash and does not end in one. */
    public HttpEndpoint(
            Context context,
            String contextPath,
            Backend backend,
            ServiceLists lists,
            ConfigJson configJson,
            UdpPushes udp,
            Intake intake) {
        this.context = context;
        this.contextPath = contextPath;
        this.intake = intake;
        this.longPolls = new LongPolls(context, backend);
        longPolls.addTo(routes);
        new InstanceRoutes(backend, lists, udp).addTo(routes);
        new ServiceRoutes(backend).addTo(routes);
        new ConfigRoutes(backend, configJson).addTo(routes);
        new HistoryRoutes(backend.configs(), configJson).addTo(routes);
        new MemberRoutes(backend.members()).addTo(routes);
        serverRoutes.addTo(routes);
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
                .setIdleTimeout((int) TimeUnit.MILLISECONDS.toSeconds(LongPolls.MAX_HOLD_MS) + 60);
    }

    public void handle(HttpServerRequest request) {
        String fullPath = Objects.requireNonNullElse(request.path(), "");
        boolean inContext = fullPath.startsWith(contextPath);
        String path = inContext ? fullPath.substring(contextPath.length()) : "";
        Api api = Api.of(path);
        Response response = new Response(request.response(), context, api);
        attempt(response, () -> {
            if (!inContext) throw Fault.NOT_FOUND.because("Muster's routes are under " + contextPath);
            refuseWebPages(request);
            Routes.Route route = routes.find(request.method(), path);
            receive(
                    request,
                    response,
                    body -> route.serve(new Request(request, api, Parameters.read(request, body)), response));
        });
    }

    /** Requests are still served, but load balancers are told to send no more. */
    public void drain() {
        serverRoutes.drain();
    }

    /** Answers the requests that are being held, so that their connections can close. */
    public void releaseLongPolls() {
        longPolls.releaseAll();
    }

    /** After a refusal the rest of the body is read and dropped, so that the client gets the answer. */
    private void receive(HttpServerRequest request, Response response, Consumer<ByteString> serve) {
        String declared = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        if (declared != null) Intake.checkSize(Long.parseLong(declared));
        if (Parameters.isMultipart(request) && !request.method().equals(HttpMethod.GET)) {
            request.setExpectMultipart(true)
                    .uploadHandler(file -> response.refuse(Fault.INVALID.because(Refusal.quote(file.name())
                            + " is a file upload; send it as a text field (with curl: -F 'name=<file')")));
        }
        Intake.Pending body = intake.open();
        request.handler(chunk -> {
            if (response.isOpen() && !attempt(response, () -> body.add(chunk.getBytes()))) {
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
            if (response.isOpen()) attempt(response, () -> serve.accept(whole));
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

    /** Any web page can make a browser post a form to this port. Muster serves no page, so no origin is its own. */
    private static void refuseWebPages(HttpServerRequest request) {
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (origin != null) {
            throw Fault.DENIED.because("requests from web pages (" + Refusal.quote(origin) + ") are refused");
        }
    }
}
