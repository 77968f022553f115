package dev.muster.bench.nacos;

import dev.muster.bench.measure.Effort;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Tally;
import dev.muster.bench.measure.Unit;
import dev.muster.bench.servers.Deployment;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/**
 * All clients lose their connections and dial again in the same instant, as when a load balancer restarts. Each has an
 * instance in a service of ten and subscribes to the next service. It is back once it has been sent all ten anew.
 */
final class Storm {
    private static final int PER_SERVICE = 10;
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Duration RETRY_AFTER = Duration.ofSeconds(1);

    private final Deployment servers;
    private final int clients;
    private final String prefix = Fixtures.newName("storm") + "-";
    private final Set<Integer> back = ConcurrentHashMap.newKeySet();
    private final Tally tally = new Tally();
    private volatile boolean over;

    private Storm(Deployment servers, int clients) {
        this.servers = servers;
        this.clients = clients;
    }

    static Row row(String id, int clients) {
        String title = String.format(Locale.ROOT, "%,d clients reconnect at once: ", clients);
        List<Metric> metrics = List.of(
                Metric.of(title + "until all are back", Unit.MILLIS), Metric.of(title + "CPU for each", Unit.MICROS));
        return Row.of(id, Effort.ROUNDS, metrics, (servers, timing) -> new Storm(servers, clients).measure());
    }

    private List<Sample> measure() throws Exception {
        try (var after = new RawClient()) {
            try (var before = new RawClient()) {
                List<RawConnection> connections = before.connect(servers.node(0), clients);
                before.forEach(0, clients, i -> join(connections.get(i), i, 1));
                // Lets delayed pushes run.
                Thread.sleep(1000);
                // Closing takes the benchmark a while. Frozen meanwhile, the server meets all the losses together.
                servers.freeze();
            }
            long cpu = servers.cpuNanos();
            servers.thaw();
            long start = System.nanoTime();
            after.await(() -> {
                for (int i = 0; i < clients; i++) rejoin(after, i);
                return Future.succeededFuture();
            });
            while (back.size() < clients && System.nanoTime() - start < PATIENCE.toNanos()) Thread.sleep(5);
            over = true;
            double millis = (System.nanoTime() - start) / 1e6;
            double cpuMicros = (servers.cpuNanos() - cpu) / 1e3 / clients;
            int lost = clients - back.size();
            if (lost > 0) System.err.println("  " + lost + " clients were not back in " + PATIENCE.toSeconds() + " s");
            return Stream.of(millis, cpuMicros)
                    .map(value -> new Sample(lost > 0 ? Double.NaN : value, Double.NaN, tally.failures() + lost, true))
                    .toList();
        }
    }

    /** A try that fails is counted, and made again on a new connection. */
    private void rejoin(RawClient client, int number) {
        client.open(servers.node(0))
                .compose(connection ->
                        join(connection, number, PushStream.MARKED_REVISION).onFailure(cause -> connection.close()))
                .onFailure(cause -> {
                    if (over) return;
                    tally.fail(cause.toString());
                    client.at(System.nanoTime() + RETRY_AFTER.toNanos()).onSuccess(due -> rejoin(client, number));
                });
    }

    private Future<String> join(RawConnection connection, int number, long revision) {
        int service = number / PER_SERVICE;
        IntConsumer sees = marked -> {
            if (marked == PER_SERVICE) back.add(number);
        };
        return connection
                .register(prefix + service, Fixtures.instance(number, revision, true))
                .compose(registered -> connection.subscribe(
                        prefix + (service + 1) % (clients / PER_SERVICE), push -> sees.accept(push.marked())))
                .onSuccess(list -> sees.accept(PushStream.marked(list)));
    }
}
