package dev.muster.acceptance.chaos;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.nacos.api.config.ConfigService;
import com.alibaba.nacos.api.exception.NacosException;
import com.alibaba.nacos.api.naming.NamingService;
import com.alibaba.nacos.api.naming.listener.NamingEvent;
import com.alibaba.nacos.api.naming.pojo.Instance;
import com.alibaba.nacos.common.utils.MD5Utils;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Loops;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.history.Finding;
import dev.muster.acceptance.history.Sequences;
import dev.muster.acceptance.sdk.Clients;
import dev.muster.acceptance.sdk.Contents;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Clients of the Nacos SDK that live through a whole run. Providers register once and subscribe, one more keeps changing
 * its weight, and listeners follow a config that counts up.
 */
final class Applications implements AutoCloseable {
    static final String COUNTER = "counter";

    private static final String SERVICE = "applications";
    private static final int RESTLESS_PORT = 8000;
    private static final int EACH = 3;
    private static final int PAUSE_MS = 250;

    private final Stage stage;
    private final Loops loops = new Loops();
    private final List<Contents> listeners = new ArrayList<>();
    private final List<AtomicReference<List<String>>> subscribers = new ArrayList<>();
    private final NamingService restless;
    private final ConfigService publisher;
    private final AtomicLong published = new AtomicLong();
    private final AtomicLong registered = new AtomicLong();
    /** Fair, and held by each write and each check, so that the writes wait while the result is compared. */
    private final ReentrantLock turn = new ReentrantLock(true);

    private int weight;

    Applications(Stage stage, Clients clients) throws NacosException {
        this.stage = stage;
        String all = stage.nacosAddresses();
        eventually(() -> stage.nodes().get(0).api().publish(COUNTER, "0"));
        for (int i = 1; i <= EACH; i++) {
            listeners.add(Contents.listen(clients.config(all), COUNTER));
            var latest = new AtomicReference<List<String>>();
            subscribers.add(latest);
            NamingService provider = clients.naming(all);
            provider.registerInstance(SERVICE, Clients.instance(RESTLESS_PORT + i));
            provider.subscribe(SERVICE, event -> latest.set(describe(((NamingEvent) event).getInstances())));
        }
        restless = clients.naming(all);
        publisher = clients.config(all);
        loops.repeat(this::write);
    }

    private void write() throws InterruptedException {
        Thread.sleep(PAUSE_MS);
        turn.lock();
        try {
            // By compare-and-set, so that a publish which arrives late cannot take the count back.
            String count = publisher.getConfig(COUNTER, GROUP, 3000);
            if (count != null
                    && publisher.publishConfigCas(
                            COUNTER,
                            GROUP,
                            String.valueOf(Long.parseLong(count) + 1),
                            MD5Utils.md5Hex(count, "UTF-8"))) {
                published.incrementAndGet();
            }
            weight = weight % 10_000 + 1;
            restless.registerInstance(SERVICE, restlessInstance());
            registered.incrementAndGet();
        } catch (NacosException duringAFault) {
            // The SDK repeats its latest registration once it can.
        } finally {
            turn.unlock();
        }
    }

    private Instance restlessInstance() {
        Instance instance = Clients.instance(RESTLESS_PORT);
        instance.setWeight(weight);
        return instance;
    }

    /** On a whole cluster: both kinds of write succeed again, and then every node and client shows the last of them. */
    List<Finding> check() {
        loops.assertRunning();
        for (AtomicLong writes : List.of(published, registered)) {
            long before = writes.get();
            eventually(() -> assertThat(writes).as("writes of the SDK").hasValueGreaterThan(before + 1));
        }
        turn.lock();
        try {
            eventually(this::assertSameInstances);
            eventually(this::assertSameCount);
        } finally {
            turn.unlock();
        }
        List<Finding> findings = new ArrayList<>();
        for (Contents listener : listeners) {
            List<Long> counts = listener.received().stream()
                    .map(count -> count == null ? -1 : Long.parseLong(count))
                    .toList();
            findings.addAll(Sequences.neverBack("config listener " + listeners.indexOf(listener), counts));
        }
        return findings;
    }

    private void assertSameInstances() {
        List<Instance> instances = new ArrayList<>(List.of(restlessInstance()));
        for (int i = 1; i <= EACH; i++) instances.add(Clients.instance(RESTLESS_PORT + i));
        List<String> expected = describe(instances);
        for (Node node : stage.nodes()) {
            assertThat(Json.elements(node.api().hosts(SERVICE)))
                    .as("the instances on %s", node)
                    .map(host -> host.path("port").asInt() + " weighs "
                            + host.path("weight").asDouble())
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
        assertThat(subscribers)
                .as("the subscribers' lists")
                .map(AtomicReference::get)
                .containsOnly(expected);
    }

    private void assertSameCount() {
        String count = stage.nodes().get(0).api().read(COUNTER);
        for (Node node : stage.nodes()) {
            assertThat(node.api().read(COUNTER)).as("the count on %s", node).isEqualTo(count);
        }
        for (Contents listener : listeners) {
            assertThat(listener.received()).last().as("a listener's count").isEqualTo(count);
        }
    }

    private static List<String> describe(List<Instance> instances) {
        return instances.stream()
                .map(instance -> instance.getPort() + " weighs " + instance.getWeight())
                .sorted()
                .toList();
    }

    @Override
    public void close() {
        loops.close();
    }
}
