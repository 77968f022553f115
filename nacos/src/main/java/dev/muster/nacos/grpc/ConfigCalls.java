package dev.muster.nacos.grpc;

import static dev.muster.access.Action.READ;
import static dev.muster.access.Action.WRITE;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.muster.config.Author;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigListeners;
import dev.muster.config.Publication;
import dev.muster.nacos.wire.ClientInfo;
import dev.muster.nacos.wire.ConfigBackend;
import dev.muster.nacos.wire.ConfigJson;
import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.ConfigWatcher;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.GrayRequests;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.ListenRights;
import dev.muster.nacos.wire.Resources;
import io.vertx.core.Context;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The configuration requests of one event loop. */
final class ConfigCalls {
    /** The client answers this code by deleting its local copy, so nothing else may use it. */
    private static final int CONFIG_NOT_FOUND = 300;

    /** A config as one listener names it. The client matches the tenant by its own spelling: absent, empty or public. */
    private record Listened(
            Session session, ConfigKey key, @Nullable String tenant) {
        void write(JsonGenerator out) throws IOException {
            out.writeStringField("dataId", key.dataId());
            out.writeStringField("group", key.group());
            if (tenant != null) out.writeStringField("tenant", tenant);
        }
    }

    private final ConfigBackend backend;
    private final ConfigJson json;
    private final Map<Listened, ConfigWatcher> watchers = new HashMap<>();
    private final ListenerVersions versions;

    ConfigCalls(Context context, ConfigBackend backend) {
        this.versions = new ListenerVersions(context, backend.store());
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
                        this::query),
                RequestType.of("ConfigPublish", write, this::publish),
                RequestType.of("ConfigRemove", write, this::remove),
                new RequestType(
                        "ConfigBatchListenRequest",
                        "ConfigChangeBatchListenResponse",
                        Guard.anyClient(READ),
                        this::listen));
    }

    private void query(Session session, Fields request, Reply reply) {
        ConfigKey key = key(request);
        // A listener that was told of a change by a node that then died asks the next node for it, with no md5.
        if (backend.store().isBehind()
                && reply.requestHeader("notify").equals("true")
                && !servesNothingEarlier(new Listened(session, key, request.exact("tenant")))) {
            throw Fault.UNAVAILABLE.because(
                    "this node may be behind, and cannot tell whether it has a later version than the listener");
        }
        Config config = backend.read(key, session.clientIp(), tag(session), request.text("tag"));
        if (config == null) reply.refuse(CONFIG_NOT_FOUND, ConfigRequests.NOT_FOUND);
        else reply.send(json.queryResponse(config, backend.type(key, config)));
    }

    private void publish(Session session, Fields request, Reply reply) {
        Fields extras = request.object("additionMap");
        Publication publication = ConfigRequests.publication(
                key(request), request, extras, request.text("casMd5"), author(session, extras));
        reply.okAfter(backend.publish(publication, extras, extras.text("betaIps")), out -> {});
    }

    private void remove(Session session, Fields request, Reply reply) {
        reply.okAfter(backend.remove(key(request), request, author(session, request)), out -> {});
    }

    private void listen(Session session, Fields request, Reply reply) {
        boolean listen = request.bool("listen", true);
        ClientInfo info = session.client();
        var client = new ConfigWatcher.Client(info.ip(), tag(session), info.app(), info.version(), info.connectionId());
        ListenRights rights = new ListenRights(session.caller());
        List<Listened> changed = new ArrayList<>();
        for (Fields item : request.objects("configListenContexts")) {
            String tenant = item.exact("tenant");
            ConfigKey key = ConfigRequests.listenedKey(item.text("dataId"), item.text("group"), tenant);
            if (key == null) continue;
            Listened listened = new Listened(session, key, tenant);
            if (listen && rights.allow(key)) {
                ConfigWatcher watcher = watch(listened, client);
                watcher.holds(item.text("md5"));
                if (versions.isOutdated(key, watcher)) changed.add(listened);
            } else {
                session.unwatch(listened);
            }
        }
        rights.refuseIfNoneAllowed();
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

    private ConfigWatcher watch(Listened listened, ConfigWatcher.Client client) {
        ConfigListeners listeners = backend.listeners();
        listened.session.watch(
                listened,
                id -> Message.push("ConfigChangeNotifyRequest", id, listened::write),
                () -> servesNothingEarlier(listened),
                wakeup -> {
                    ConfigWatcher watcher = new ConfigWatcher(client, wakeup);
                    watchers.put(listened, watcher);
                    listeners.add(listened.key, watcher);
                    return () -> {
                        watchers.remove(listened);
                        versions.forget(watcher);
                        listeners.remove(listened.key, watcher);
                    };
                });
        return requireNonNull(watchers.get(listened));
    }

    /**
     * Whether what this node serves is surely no earlier than what the listener holds. Pushes need that as reads do: the SDK
     * reads a config without asking further if a push meets its listen request, so a node that is catching up must not push
     * the versions that it passes on its way to the client's.
     */
    private boolean servesNothingEarlier(Listened listened) {
        if (!backend.store().isBehind()) return true;
        ConfigWatcher watcher = watchers.get(listened);
        return watcher != null && versions.isOutdated(listened.key, watcher);
    }

    private static String tag(Session session) {
        return GrayRequests.tagOf(session.client().labels());
    }

    private static Author author(Session session, Fields claims) {
        return ConfigRequests.author(claims, session.clientIp(), session.caller());
    }

    private static ConfigKey key(Fields request) {
        return ConfigRequests.key(request, "group", "tenant");
    }
}
