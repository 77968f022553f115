package dev.muster.acceptance.sdk;

import static dev.muster.acceptance.harness.Await.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.nacos.api.config.ConfigService;
import com.alibaba.nacos.api.config.listener.AbstractFuzzyWatchEventWatcher;
import com.alibaba.nacos.api.config.listener.ConfigFuzzyWatchChangeEvent;
import com.alibaba.nacos.api.naming.NamingService;
import com.alibaba.nacos.api.naming.listener.FuzzyWatchChangeEvent;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FuzzyWatchIT {
    private static final String GROUP = "DEFAULT_GROUP";

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private static Node node;

    @RegisterExtension
    final Clients clients = new Clients();

    private final List<String> events = new CopyOnWriteArrayList<>();
    private final AtomicBoolean tooManyMatches = new AtomicBoolean();
    private final AtomicBoolean tooManyPatterns = new AtomicBoolean();

    private final class ConfigWatcher extends AbstractFuzzyWatchEventWatcher {
        @Override
        public void onEvent(ConfigFuzzyWatchChangeEvent event) {
            events.add(event.getChangedType() + " " + event.getDataId());
        }

        @Override
        public void onConfigReachUpLimit() {
            tooManyMatches.set(true);
        }

        @Override
        public void onPatternOverLimit() {
            tooManyPatterns.set(true);
        }
    }

    private final class ServiceWatcher extends com.alibaba.nacos.api.naming.listener.AbstractFuzzyWatchEventWatcher {
        @Override
        public void onEvent(FuzzyWatchChangeEvent event) {
            events.add(event.getChangeType() + " " + event.getServiceName());
        }
    }

    @BeforeAll
    static void start() throws IOException {
        node = sandbox.node().start();
    }

    @Test
    void configsThatMatchAreListedAndThenFollowed() throws Exception {
        node.api().publish("shop-a", "1");
        node.api().publish("other-a", "1");
        node.api().publish("shop-elsewhere", "1", "tenant", "another");
        ConfigService client = clients.config(node.address());

        assertThat(client.fuzzyWatchWithGroupKeys("shop-*", "DEFAULT*", new ConfigWatcher())
                        .get(Clients.TIMEOUT_MS, MILLISECONDS))
                .containsExactly("shop-a+DEFAULT_GROUP+public");

        node.api().publish("other-b", "1");
        node.api().publish("shop-b", "1");
        node.api().remove("shop-a");
        awaitEvents("ADD_CONFIG shop-a", "ADD_CONFIG shop-b", "DELETE_CONFIG shop-a");
    }

    @Test
    void servicesThatMatchAreListedAndThenFollowed() throws Exception {
        node.api().createUnprobed("first.pay");
        NamingService client = clients.naming(node.address());

        assertThat(client.fuzzyWatchWithServiceKeys("*.pay", GROUP, new ServiceWatcher())
                        .get(Clients.TIMEOUT_MS, MILLISECONDS)
                        .getData())
                .containsExactly("public@@DEFAULT_GROUP@@first.pay");

        client.registerInstance("other", Clients.instance(8001));
        client.registerInstance("second.pay", Clients.instance(8001));
        deleteService(node, "first.pay");
        awaitEvents("ADD_SERVICE first.pay", "ADD_SERVICE second.pay", "DELETE_SERVICE first.pay");
    }

    @Test
    void whatChangedWhileTheClientWasAwayArrivesWhenItReturns() throws Exception {
        node.api().publish("away-gone", "1");
        node.api().publish("away-kept", "1");
        node.api().createUnprobed("away-gone");
        clients.config(node.address()).fuzzyWatch("away-*", GROUP, new ConfigWatcher());
        clients.naming(node.address()).fuzzyWatch("away-*", GROUP, new ServiceWatcher());
        awaitEvents("ADD_CONFIG away-gone", "ADD_CONFIG away-kept", "ADD_SERVICE away-gone");
        events.clear();

        node.stop();
        Node hidden = sandbox.node().in(node.home()).start();
        hidden.api().remove("away-gone");
        hidden.api().publish("away-new", "1");
        deleteService(hidden, "away-gone");
        hidden.api().createUnprobed("away-new");
        hidden.stop();
        node.start();

        awaitEvents(
                "DELETE_CONFIG away-gone", "ADD_CONFIG away-new", "DELETE_SERVICE away-gone", "ADD_SERVICE away-new");
    }

    @Test
    void theApplicationHearsOfBothLimits() throws Exception {
        IntStream.range(0, 501).parallel().forEach(i -> node.api().publish("many-" + i, "1"));
        ConfigService client = clients.config(node.address());

        assertThat(client.fuzzyWatchWithGroupKeys("many-*", GROUP, new ConfigWatcher())
                        .get(Clients.TIMEOUT_MS, MILLISECONDS))
                .hasSize(500);
        eventually(() -> assertThat(tooManyMatches).isTrue());
        assertThat(tooManyPatterns).isFalse();

        for (int i = 0; i < 20; i++) client.fuzzyWatch("none-" + i + "*", GROUP, new ConfigWatcher());
        eventually(() -> assertThat(tooManyPatterns).isTrue());
    }

    private static void deleteService(Node on, String name) {
        on.http().delete("/v1/ns/service", "serviceName", name).ok();
    }

    private void awaitEvents(String... expected) {
        eventually(() -> assertThat(events).containsExactlyInAnyOrder(expected));
    }
}
