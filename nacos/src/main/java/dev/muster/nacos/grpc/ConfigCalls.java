package dev.muster.nacos.grpc;

import static dev.muster.access.Action.READ;
import static dev.muster.access.Action.WRITE;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigListeners;
import dev.muster.config.Publication;
import dev.muster.nacos.wire.ConfigBackend;
import dev.muster.nacos.wire.ConfigJson;
import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Resources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The configuration requests. */
final class ConfigCalls {
    /** The client answers this code by deleting its local copy, so nothing else may use it. */
    private static final int CONFIG_NOT_FOUND = 300;

    /** A config as one listener names it. The client matches the tenant by its own spelling: absent, empty or public. */
    private record Listened(ConfigKey key, @Nullable String tenant) {
        void write(JsonGenerator out) throws IOException {
            out.writeStringField("dataId", key.dataId());
            out.writeStringField("group", key.group());
            if (tenant != null) out.writeStringField("tenant", tenant);
        }
    }

    private final ConfigBackend backend;
    private final ConfigJson json;

    ConfigCalls(ConfigBackend backend) {
        this.json = backend.json();
        this.backend = backend;
    }

    List<RequestType> types() {
        Guard<Fields> write = Guard.client(WRITE, request -> Resources.of(key(request)));
        return List.of(
                new RequestType(
                        "ConfigQueryRequest",
                        "ConfigQueryResponse",
                        Guard.client(READ, request -> Resources.of(key(request))),
                        out -> {
                            out.writeNumberField("lastModified", 0);
                            out.writeBooleanField("beta", false);
                        },
                        (session, request, reply) -> query(request, reply)),
                RequestType.of("ConfigPublish", write, this::publish),
                RequestType.of("ConfigRemove", write, this::remove),
                new RequestType(
                        "ConfigBatchListenRequest",
                        "ConfigChangeBatchListenResponse",
                        Guard.anyClient(READ),
                        this::listen));
    }

    private void query(Fields request, Reply reply) {
        Config config = backend.config(key(request), request.text("tag"));
        if (config == null) reply.refuse(CONFIG_NOT_FOUND, ConfigRequests.NOT_FOUND);
        else reply.send(json.queryResponse(config));
    }

    private void publish(Session session, Fields request, Reply reply) {
        Publication publication = ConfigRequests.publication(
                key(request), request, request.object("additionMap"), request.text("casMd5"), session.clientIp());
        reply.okAfter(backend.publish(publication), out -> {});
    }

    private void remove(Session session, Fields request, Reply reply) {
        ConfigRequests.refuseGray(request);
        reply.okAfter(
                backend.store().remove(key(request), ConfigRequests.author(request, session.clientIp())), out -> {});
    }

    private void listen(Session session, Fields request, Reply reply) {
        boolean listen = request.bool("listen", true);
        List<Listened> changed = new ArrayList<>();
        for (Fields item : request.objects("configListenContexts")) {
            String tenant = item.exact("tenant");
            ConfigKey key = ConfigRequests.listenedKey(item.text("dataId"), item.text("group"), tenant);
            if (key == null) continue;
            Listened listened = new Listened(key, tenant);
            if (listen) {
                watch(session, listened);
                if (backend.store().isOutdated(key, item.text("md5"))) changed.add(listened);
            } else {
                session.unwatch(listened);
            }
        }
        reply.ok(out -> {
            out.writeArrayFieldStart("changedConfigs");
            for (Listened listened : changed) {
                out.writeStartObject();
                listened.write(out);
                out.writeEndObject();
            }
            out.writeEndArray();
        });
    }

    private void watch(Session session, Listened listened) {
        ConfigListeners listeners = backend.listeners();
        session.watch(listened, id -> Message.push("ConfigChangeNotifyRequest", id, listened::write), wakeup -> {
            listeners.add(listened.key, wakeup);
            return () -> listeners.remove(listened.key, wakeup);
        });
    }

    private static ConfigKey key(Fields request) {
        return ConfigRequests.key(request, "group", "tenant");
    }
}
