package dev.muster.nacos.http.naming;

import static dev.muster.access.Action.READ;

import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.nacos.wire.Wakeup;
import dev.muster.naming.ServiceImage;
import dev.muster.naming.ServiceName;
import io.vertx.core.Context;
import io.vertx.core.http.HttpMethod;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Holds a request, on one event loop, until its service changes or its time is up, and answers with the revision. */
final class ServiceWatches {
    private static final int DEFAULT_HOLD_MS = 25_000;
    private static final int MAX_HOLD_MS = 60_000;
    private static final int MAX_HELD = 2000;

    private final Context context;
    private final NamingBackend backend;
    private final Set<Watch> held = new HashSet<>();

    ServiceWatches(Context context, NamingBackend backend) {
        this.context = context;
        this.backend = backend;
    }

    /** Stands for the content, so a caller whose requests reach different nodes still waits. */
    static String revision(ServiceImage image) {
        return Long.toHexString(image.fingerprint());
    }

    void addTo(Routes routes) {
        routes.add(
                HttpMethod.GET, Guard.user(READ, Request::serviceResource), this::watch, "/v3/admin/ns/service/watch");
    }

    void releaseAll() {
        List.copyOf(held).forEach(Watch::answer);
    }

    private void watch(Request request, Response response) {
        if (held.size() >= MAX_HELD)
            throw Fault.TOO_MANY.because("too many requests are waiting for a service to change");
        int holdMs = request.fields().integer("timeoutMs", 1, MAX_HOLD_MS, DEFAULT_HOLD_MS);
        new Watch(request.service(), response).hold(request.fields().text("revision"), holdMs);
    }

    private final class Watch {
        private final ServiceName service;
        private final Response response;
        private final Wakeup wakeup = new Wakeup(context, this::answer);
        private long timer;

        Watch(ServiceName service, Response response) {
            this.service = service;
            this.response = response;
        }

        void hold(String known, long holdMs) {
            held.add(this);
            backend.naming().subscriptions().subscribe(service, wakeup);
            timer = context.owner().setTimer(holdMs, due -> answer());
            response.onAbandoned(this::end);
            withRevision(revision -> {
                if (!revision.equals(known) && end()) send(revision);
            });
        }

        void answer() {
            if (end()) withRevision(this::send);
        }

        private boolean end() {
            if (!held.remove(this)) return false;
            context.owner().cancelTimer(timer);
            backend.naming().subscriptions().unsubscribe(service, wakeup);
            return true;
        }

        private void withRevision(Consumer<String> step) {
            response.after(
                    backend.walker()
                            .walk(() -> revision(backend.naming().registry().image(service))),
                    step);
        }

        private void send(String revision) {
            response.data(Json.object(out -> out.writeStringField("revision", revision)));
        }
    }
}
