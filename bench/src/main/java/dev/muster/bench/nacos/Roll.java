package dev.muster.bench.nacos;

import dev.muster.bench.measure.Effort;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Unit;
import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Node;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Each instance of a service has a connection, and at an even pace leaves and comes back at a new address. */
final class Roll {
    private Roll() {}

    static Row row(String id, int instances, int subscribers) {
        String title = String.format(Locale.ROOT, "%,d instances roll under %,d subscribers: ", instances, subscribers);
        List<Metric> metrics = List.of(
                Metric.of(title + "last change to last subscriber", Unit.MILLIS).beside("whole roll", Unit.MILLIS),
                Metric.of(title + "CPU", Unit.MILLIS),
                Metric.of(title + "pushes to each", Unit.COUNT).beside("to all", Unit.MEGABYTES));
        return Row.of(
                id,
                new Effort(1, 0, 10),
                metrics,
                (servers, timing) -> measure(servers, timing.measureSeconds(), instances, subscribers));
    }

    private static List<Sample> measure(Deployment servers, int seconds, int instances, int subscribers)
            throws Exception {
        Node node = servers.node(0);
        String service = Fixtures.newName("roll");
        var pushes = new AtomicLong();
        var bytes = new AtomicLong();
        Set<Integer> finished = ConcurrentHashMap.newKeySet();
        // The subscribers have their own event loop, so that their reading does not slow the roll.
        try (var writers = new RawClient();
                var readers = new RawClient()) {
            List<RawConnection> owners = writers.connect(node, instances);
            writers.forEach(0, instances, i -> owners.get(i).register(service, Fixtures.instance(i, 1, true)));
            List<RawConnection> listeners = readers.connect(node, subscribers);
            readers.forEach(
                    0,
                    subscribers,
                    i -> listeners
                            .get(i)
                            .subscribe(service, push -> {
                                pushes.incrementAndGet();
                                bytes.addAndGet(push.bytes());
                                if (push.marked() == instances) {
                                    finished.add(i);
                                }
                            })
                            .expecting(list -> Fixtures.hostsIn(list) == instances));
            // A push may follow each subscription; those are no part of the roll.
            do {
                bytes.set(0);
                Thread.sleep(2000);
            } while (pushes.getAndSet(0) > 0);

            long cpu = servers.cpuNanos();
            long start = System.nanoTime();
            writers.forEach(
                    0,
                    instances,
                    i -> writers.at(start + i * 1_000_000_000L * seconds / instances)
                            .compose(due -> owners.get(i).deregister(service, Fixtures.instance(i, 1, true)))
                            .compose(gone -> owners.get(i)
                                    .register(
                                            service,
                                            Fixtures.instance(instances + i, PushStream.MARKED_REVISION, true))));
            long rolled = System.nanoTime();
            Await.until(
                    "every subscriber to hold the new list",
                    Duration.ofMinutes(5),
                    Duration.ofMillis(5),
                    () -> finished.size() == subscribers);
            long end = System.nanoTime();
            return List.of(
                    Sample.of((end - rolled) / 1e6, (end - start) / 1e6),
                    Sample.of((servers.cpuNanos() - cpu) / 1e6),
                    Sample.of(pushes.get() / (double) subscribers, Unit.megabytes(bytes.get())));
        }
    }
}
