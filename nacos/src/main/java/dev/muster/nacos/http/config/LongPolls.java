package dev.muster.nacos.http.config;

import static dev.muster.access.Action.READ;

import dev.muster.config.ConfigListeners;
import dev.muster.config.ConfigStore;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.ConfigBackend;
import dev.muster.nacos.wire.ConfigWatcher;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.ListenRights;
import dev.muster.nacos.wire.Wakeup;
import io.vertx.core.Context;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Holds the config polls of 1.x clients, on one event loop, until something changes or their time is up. */
final class LongPolls {
    static final long MAX_HOLD_MS = 120_000;

    private static final long MIN_HOLD_MS = 10_000;
    /** The answer must reach the client before its own timeout does. */
    private static final long HEAD_START_MS = 500;

    private static final String TIMEOUT = "Long-Pulling-Timeout";
    private static final String NO_HANGUP = "Long-Pulling-Timeout-No-Hangup";
    private static final String APP = "Client-AppName";
    private static final String VERSION = "Client-Version";

    private final Context context;
    private final ConfigStore store;
    private final ConfigListeners listeners;
    private final Set<Poll> held = new HashSet<>();

    LongPolls(Context context, ConfigBackend backend) {
        this.context = context;
        this.store = backend.store();
        this.listeners = backend.listeners();
    }

    void addTo(Routes routes) {
        routes.add(HttpMethod.POST, Guard.anyClient(READ), this::poll, "/v1/cs/configs/listener");
    }

    void releaseAll() {
        List.copyOf(held).forEach(poll -> poll.answer(List.of()));
    }

    private void poll(Request request, Response response) {
        ListenRights rights = new ListenRights(request.caller());
        List<PolledConfig> configs = PolledConfig.parse(request.fields().required(PolledConfig.PARAMETER)).stream()
                .filter(config -> rights.allow(config.key()))
                .toList();
        rights.refuseIfNoneAllowed();
        Fields headers = request.headers(TIMEOUT, NO_HANGUP, APP, VERSION);
        var client = new ConfigWatcher.Client(
                request.clientIp(), ConfigRoutes.ownTag(request), headers.text(APP), headers.text(VERSION), "");
        if (!headers.has(TIMEOUT) || headers.bool(NO_HANGUP, false)) {
            response.text(PolledConfig.answer(changed(configs, client)));
            return;
        }
        long holdMs =
                Math.min(MAX_HOLD_MS, Math.max(MIN_HOLD_MS, headers.whole(TIMEOUT, 0, Long.MAX_VALUE) - HEAD_START_MS));
        new Poll(configs, client, response).hold(holdMs);
    }

    private List<PolledConfig> changed(List<PolledConfig> configs, ConfigWatcher.Client client) {
        return configs.stream()
                .filter(config -> store.standing(config.key(), client.ip(), client.tag(), config.md5())
                        == ConfigStore.Standing.OUTDATED)
                .toList();
    }

    private final class Poll {
        private final List<PolledConfig> configs;
        private final ConfigWatcher.Client client;
        private final Response response;
        private final List<ConfigWatcher> watchers = new ArrayList<>();
        private final Wakeup wakeup = new Wakeup(context, this::check);
        private long timer;

        Poll(List<PolledConfig> configs, ConfigWatcher.Client client, Response response) {
            this.client = client;
            this.configs = configs;
            this.response = response;
        }

        void hold(long holdMs) {
            held.add(this);
            for (PolledConfig config : configs) {
                ConfigWatcher watcher = new ConfigWatcher(client, wakeup);
                watcher.holds(config.md5());
                watchers.add(watcher);
                listeners.add(config.key(), watcher);
            }
            timer = context.owner().setTimer(holdMs, due -> answer(List.of()));
            response.onAbandoned(() -> answer(List.of()));
            check();
        }

        private void check() {
            List<PolledConfig> changed = changed(configs, client);
            if (!changed.isEmpty()) answer(changed);
        }

        void answer(List<PolledConfig> changed) {
            if (!held.remove(this)) return;
            context.owner().cancelTimer(timer);
            for (int i = 0; i < configs.size(); i++)
                listeners.remove(configs.get(i).key(), watchers.get(i));
            response.text(PolledConfig.answer(changed));
        }
    }
}
