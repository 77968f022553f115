package dev.muster.bench.nacos;

import dev.muster.bench.measure.Unit;
import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Node;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Fills one node to a tenth of its stated limits and then to all of them. Any failed call ends the run. */
public final class Scale {
    private static final int PER_SERVICE = 100;

    private final Deployment servers;
    private final Node node;
    private final int percent;
    private final int rollSeconds;

    public Scale(Deployment servers, int percent, int rollSeconds) {
        this.servers = servers;
        this.node = servers.node(0);
        this.percent = percent;
        this.rollSeconds = rollSeconds;
    }

    /** Prints Markdown tables, line by line as they are measured. */
    public void run(PrintStream out) throws Exception {
        int connections = 100 * percent;
        out.println("| Roll | Last change to last subscriber | Whole roll | Server CPU | Pushes | Sent |");
        out.println("|---|---|---|---|---|---|");
        roll(out, 5 * percent, percent);
        roll(out, 50 * percent, 10 * percent);

        out.println("\n| Step | Time each | Server CPU each | Heap each | Live heap | Resident |");
        out.println("|---|---|---|---|---|---|");
        servers.install();
        servers.launch();
        servers.awaitServing();
        try (var client = new RawClient()) {
            List<RawConnection> open = new ArrayList<>();
            grow(out, client, open, connections / 10);
            grow(out, client, open, connections);
        }
        restart(out, 10 * connections);
    }

    /** Each connection brings 100 instances, in as many services, and 10 configs. */
    private void grow(PrintStream out, RawClient client, List<RawConnection> open, int to) throws IOException {
        int from = open.size();
        int added = to - from;
        step(out, "Connections", from, to, () -> open.addAll(client.connect(node, added)));
        // A connection holds one instance of a service, so a small run has smaller services.
        int size = added % PER_SERVICE == 0 ? PER_SERVICE : 10;
        step(
                out,
                "Instances",
                100 * from,
                100 * to,
                () -> client.forEach(
                        0,
                        100 * added,
                        i -> open.get(from + i % added)
                                .register(
                                        "scale-" + from + "-" + i / size, Fixtures.instance(100 * from + i, i, true))));
        step(
                out,
                "Configs of 1 KB",
                10 * from,
                10 * to,
                () -> client.forEach(
                        10 * from,
                        10 * to,
                        i -> open.get(i % to).publish("scale-" + i, Fixtures.content(i, Fixtures.CONFIG_BYTES))));
        // A sample of services, since lists that a server caches would count as the next step's heap.
        client.forEach(
                0,
                added,
                i -> open.get(from + i)
                        .query("scale-" + from + "-" + i % 10)
                        .expecting(list -> Fixtures.hostsIn(list) == size));
    }

    private void step(PrintStream out, String what, int from, int to, Runnable add) throws IOException {
        long heap = node.liveHeapBytes();
        long cpu = servers.cpuNanos();
        long start = System.nanoTime();
        add.run();
        double micros = (System.nanoTime() - start) / 1e3;
        double cpuMicros = (servers.cpuNanos() - cpu) / 1e3;
        long live = node.liveHeapBytes();
        double items = to - from;
        out.printf(
                Locale.ROOT,
                "| %s, %,d to %,d | %s | %s | %s | %s | %s |%n",
                what,
                from,
                to,
                Unit.MICROS.format(micros / items),
                Unit.MICROS.format(cpuMicros / items),
                Unit.BYTES.format((live - heap) / items),
                megabytes(live),
                megabytes(node.residentBytes()));
    }

    private void restart(PrintStream out, int configs) throws Exception {
        node.stop();
        long start = System.nanoTime();
        servers.launch();
        servers.awaitServing();
        double millis = (System.nanoTime() - start) / 1e6;
        try (var client = new RawClient()) {
            RawConnection connection = client.connect(node);
            client.forEach(
                    0,
                    configs,
                    i -> connection.read("scale-" + i).expecting(Fixtures.content(i, Fixtures.CONFIG_BYTES)::equals));
        }
        out.printf(
                Locale.ROOT,
                "%nRestart with %,d configs, all read back: ready in %s.%n",
                configs,
                Unit.MILLIS.format(millis));
    }

    /** Each instance has a connection, and at an even pace leaves and comes back at a new address. */
    private void roll(PrintStream out, int instances, int subscribers) throws Exception {
        String service = "roll-" + instances;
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

            System.err.println("  subscribed; the roll starts");
            long cpu = servers.cpuNanos();
            long start = System.nanoTime();
            writers.forEach(
                    0,
                    instances,
                    i -> writers.at(start + i * 1_000_000_000L * rollSeconds / instances)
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
            out.printf(
                    Locale.ROOT,
                    "| %,d instances under %,d subscribers | %s | %s | %s | %,d | %s |%n",
                    instances,
                    subscribers,
                    Unit.MILLIS.format((end - rolled) / 1e6),
                    Unit.MILLIS.format((end - start) / 1e6),
                    Unit.MILLIS.format((servers.cpuNanos() - cpu) / 1e6),
                    pushes.get(),
                    megabytes(bytes.get()));
        }
    }

    private static String megabytes(long bytes) {
        return Unit.MEGABYTES.format(bytes / (double) (1 << 20));
    }
}
