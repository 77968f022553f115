package dev.muster.acceptance.sdk;

import static dev.muster.acceptance.harness.Await.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.nacos.api.NacosFactory;
import com.alibaba.nacos.api.config.ConfigService;
import com.alibaba.nacos.api.config.listener.AbstractFuzzyWatchEventWatcher;
import com.alibaba.nacos.api.config.listener.ConfigFuzzyWatchChangeEvent;
import com.alibaba.nacos.api.exception.NacosException;
import com.alibaba.nacos.api.lock.LockService;
import com.alibaba.nacos.api.lock.model.LockInstance;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Locks and fuzzy watch, for a user who has only some rights. */
class PermittedCallsIT {
    private static final String PASSWORD = "a password for the test";

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private static final Properties login = new Properties();
    private static Node node;

    @BeforeAll
    static void start() throws IOException {
        node = sandbox.node().set(Node.AUTH_ENABLED, true).start();
        node.addUser("team", PASSWORD, "public:*:config/team-*", "r", "public:DEFAULT_GROUP:lock/team-*", "w");
        login.putAll(Clients.properties(node.address(), "username", "team", "password", PASSWORD));
    }

    @Test
    void aLockNeedsItsPermission() throws NacosException {
        LockService locks = Clients.create(() -> NacosFactory.createLockService(login));
        try {
            eventually(() -> assertThat(locks.lock(new LockInstance("team-job", 1L, "NACOS_LOCK")))
                    .isTrue());

            assertThatThrownBy(() -> locks.unLock(new LockInstance("secret-job", 1L, "NACOS_LOCK")))
                    .isInstanceOfSatisfying(
                            NacosException.class,
                            e -> assertThat(e.getErrCode()).isEqualTo(403));
        } finally {
            locks.shutdown();
        }
    }

    @Test
    void aFuzzyWatchShowsOnlyWhatTheUserMayRead() throws Exception {
        node.api().publish("secret-1", "1");
        node.api().publish("team-1", "1");
        List<String> heard = new CopyOnWriteArrayList<>();
        var watcher = new AbstractFuzzyWatchEventWatcher() {
            @Override
            public void onEvent(ConfigFuzzyWatchChangeEvent event) {
                heard.add(event.getDataId());
            }
        };
        ConfigService client = Clients.create(() -> NacosFactory.createConfigService(login));
        try {
            eventually(() -> assertThat(
                            client.fuzzyWatchWithGroupKeys("*", "*", watcher).get(Clients.TIMEOUT_MS, MILLISECONDS))
                    .containsExactly("team-1+DEFAULT_GROUP+public"));

            node.api().publish("secret-2", "1");
            node.api().publish("team-2", "1");

            eventually(() -> assertThat(heard).containsOnly("team-1", "team-2"));
        } finally {
            client.shutDown();
        }
    }
}
