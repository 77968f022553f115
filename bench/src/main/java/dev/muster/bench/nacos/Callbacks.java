package dev.muster.bench.nacos;

import static dev.muster.bench.nacos.Fixtures.CONFIG_BYTES;
import static dev.muster.bench.nacos.Fixtures.CONNECTIONS;
import static dev.muster.bench.nacos.Fixtures.GROUP;

import com.alibaba.nacos.api.config.listener.AbstractListener;
import com.alibaba.nacos.api.naming.listener.NamingEvent;
import dev.muster.bench.measure.Deliveries;
import dev.muster.bench.measure.Meter;
import dev.muster.bench.measure.Paced;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.measure.Workers;
import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Deployment;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The time from a write to the SDK's callback on another connection, and in a cluster on another node. Many keys change
 * in turn at a steady rate, each so seldom that no delay in the server merges two of its changes.
 */
public final class Callbacks {
    private static final int KEYS = 320;
    private static final int WRITES_PER_SECOND = 80;

    private final Deliveries deliveries = new Deliveries(KEYS);

    private interface Write {
        boolean apply(int key, long revision) throws Exception;
    }

    private Callbacks() {}

    public static Sample register(Deployment servers, Timing timing) throws Exception {
        var callbacks = new Callbacks();
        try (var clients = SdkClients.naming(servers)) {
            forEachKey(key -> {
                clients.get(listener(key))
                        .subscribe(
                                "callback-" + key,
                                event -> ((NamingEvent) event)
                                        .getInstances()
                                        .forEach(instance ->
                                                callbacks.deliveries.seen(key, Fixtures.revisionOf(instance))));
                return true;
            });
            return callbacks.measure(servers, timing, (key, revision) -> {
                clients.get(writer(key)).registerInstance("callback-" + key, Fixtures.instance(key, revision, true));
                return true;
            });
        }
    }

    static Sample publish(Deployment servers, Timing timing) throws Exception {
        var callbacks = new Callbacks();
        try (var clients = SdkClients.config(servers)) {
            forEachKey(key -> {
                clients.get(listener(key)).addListener("callback-" + key, GROUP, new AbstractListener() {
                    @Override
                    public void receiveConfigInfo(String content) {
                        callbacks.deliveries.seen(key, Fixtures.revisionOf(content));
                    }
                });
                return true;
            });
            return callbacks.measure(
                    servers,
                    timing,
                    (key, revision) -> clients.get(writer(key))
                            .publishConfig("callback-" + key, GROUP, Fixtures.content(revision, CONFIG_BYTES)));
        }
    }

    /** The share of reads, each made as soon as a publish is acknowledged, that give an earlier value. */
    static Sample staleReads(Deployment servers, Timing timing) throws Exception {
        var meter = new Meter(servers, timing);
        int stale = 0;
        try (var clients = SdkClients.config(servers)) {
            for (int key = 0; key < KEYS; key++) {
                String dataId = "stale-" + key % CONNECTIONS;
                String content = Fixtures.content(Fixtures.nextRevision(), CONFIG_BYTES);
                var writer = clients.get(writer(key));
                if (meter.tally().count(() -> writer.publishConfig(dataId, GROUP, content))
                        && !content.equals(clients.get(listener(key)).getConfig(dataId, GROUP, 3000))) {
                    stale++;
                }
            }
        }
        return meter.sample(100.0 * stale / meter.tally().successes());
    }

    private Sample measure(Deployment servers, Timing timing, Write write) throws Exception {
        var meter = new Meter(servers, timing);
        var turn = new AtomicInteger();
        meter.warm(
                1,
                thread ->
                        meter.tally().count(() -> write.apply(turn.getAndIncrement() % KEYS, Fixtures.nextRevision())));
        // Shows that every listener is in place and that the warm-up has drained.
        forEachKey(key -> send(meter, write, key, System.nanoTime()));
        Await.until("a first callback for every key", () -> deliveries.outstanding() == 0);
        deliveries.takeMillis();

        int writes = Math.max(KEYS, WRITES_PER_SECOND * timing.measureSeconds());
        Paced.run(CONNECTIONS, WRITES_PER_SECOND, writes, (number, due) -> send(meter, write, number % KEYS, due));
        for (int waits = 0; waits < 500 && deliveries.outstanding() > 0; waits++) {
            Thread.sleep(20);
        }
        for (int lost = deliveries.outstanding(); lost > 0; lost--) {
            meter.tally().fail("no callback within 10 s");
        }
        return meter.p99(deliveries.takeMillis());
    }

    private boolean send(Meter meter, Write write, int key, long due) {
        long revision = Fixtures.nextRevision();
        deliveries.expect(key, revision, due);
        boolean written = meter.tally().count(() -> write.apply(key, revision));
        if (!written) {
            deliveries.cancel(key, revision);
        }
        return written;
    }

    private static void forEachKey(Workers.Task<Boolean> task) {
        Workers.once(CONNECTIONS, thread -> {
            for (int key = thread; key < KEYS; key += CONNECTIONS) {
                task.run(key);
            }
            return true;
        });
    }

    private static int writer(int key) {
        return 2 * key % CONNECTIONS;
    }

    /** Clients are dealt round the nodes, so the next client is on the next node. */
    private static int listener(int key) {
        return writer(key) + 1;
    }
}
