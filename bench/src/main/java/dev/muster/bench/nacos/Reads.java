package dev.muster.bench.nacos;

import static dev.muster.bench.nacos.Fixtures.CONNECTIONS;
import static dev.muster.bench.nacos.Fixtures.GROUP;

import com.alibaba.nacos.api.naming.NamingService;
import com.alibaba.nacos.api.naming.pojo.Instance;
import dev.muster.bench.measure.HttpLoad;
import dev.muster.bench.measure.Meter;
import dev.muster.bench.measure.Paced;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.measure.Workers;
import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Deployment;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Loads that read one of a set of services or configs, chosen at random. */
public final class Reads {
    private static final int KEYS = 20;
    private static final int QUERIES_PER_SECOND = 400;

    private Reads() {}

    static void query(Deployment servers, Meter meter, int size) throws Exception {
        try (var owner = new RawClient();
                var clients = SdkClients.naming(servers)) {
            meter.measure(CONNECTIONS, queries(clients, seedServices(owner, servers, size), size, meter));
        }
    }

    /** Of queries at a steady rate, for services of ten instances. */
    public static Sample queryLatency(Deployment servers, Timing timing) throws Exception {
        var meter = new Meter(servers, timing);
        try (var owner = new RawClient();
                var clients = SdkClients.naming(servers)) {
            Workers.Task<Boolean> query = queries(clients, seedServices(owner, servers, 10), 10, meter);
            meter.warm(CONNECTIONS, query);
            double[] millis = new double[QUERIES_PER_SECOND * timing.measureSeconds()];
            Paced.run(CONNECTIONS, QUERIES_PER_SECOND, millis.length, (number, due) -> {
                query.run(number % CONNECTIONS);
                millis[number] = (System.nanoTime() - due) / 1e6;
            });
            return meter.p99(millis);
        }
    }

    private static Workers.Task<Boolean> queries(
            SdkClients<NamingService> clients, List<String> services, int size, Meter meter) {
        return i -> meter.tally()
                .count(() -> clients.get(i)
                                .getAllInstances(services.get(anyKey()), false)
                                .size()
                        == size);
    }

    static void httpList(Deployment servers, Meter meter, int size) throws Exception {
        try (var owner = new RawClient()) {
            List<HttpLoad.Call> calls = seedServices(owner, servers, size).stream()
                    .map(service -> new HttpLoad.Call(
                            "GET",
                            "/nacos/v1/ns/instance/list?serviceName=" + service,
                            body -> Fixtures.hostsIn(body) == size))
                    .toList();
            NacosHttp.measure(servers.node(0), meter, i -> calls.get(anyKey()));
        }
    }

    static void configGet(Deployment servers, Meter meter, int bytes) throws Exception {
        List<Config> configs = seedConfigs(servers, bytes);
        try (var clients = SdkClients.config(servers)) {
            meter.measure(CONNECTIONS, i -> {
                Config config = configs.get(anyKey());
                return meter.tally()
                        .count(() -> config.content().equals(clients.get(i).getConfig(config.dataId(), GROUP, 3000)));
            });
        }
    }

    static void httpConfigGet(Deployment servers, Meter meter, int bytes) throws Exception {
        List<HttpLoad.Call> calls = seedConfigs(servers, bytes).stream()
                .map(config -> new HttpLoad.Call(
                        "GET",
                        "/nacos/v1/cs/configs?group=" + GROUP + "&dataId=" + config.dataId(),
                        config.content()::equals))
                .toList();
        NacosHttp.measure(servers.node(0), meter, i -> calls.get(anyKey()));
    }

    private record Config(String dataId, String content) {}

    private static int anyKey() {
        return ThreadLocalRandom.current().nextInt(KEYS);
    }

    /** The instances last as long as their owner's connection. */
    private static List<String> seedServices(RawClient owner, Deployment servers, int size) throws Exception {
        RawConnection connection = owner.connect(servers.node(0));
        String prefix = Fixtures.newName("read") + "-";
        List<String> services =
                IntStream.range(0, KEYS).mapToObj(key -> prefix + key).toList();
        List<Instance> instances = Fixtures.instances(0, size);
        owner.forEach(0, KEYS, key -> connection.registerAll(services.get(key), instances));
        for (String service : services) {
            Await.until(service, () -> Fixtures.hostsIn(owner.await(() -> connection.query(service))) == size);
        }
        return services;
    }

    private static List<Config> seedConfigs(Deployment servers, int bytes) throws Exception {
        List<Config> configs = IntStream.range(0, KEYS)
                .mapToObj(key -> new Config("read-" + bytes + "-" + key, Fixtures.content(key, bytes)))
                .toList();
        try (var client = new RawClient()) {
            RawConnection connection = client.connect(servers.node(0));
            for (Config config : configs) {
                client.await(() -> connection.publish(config.dataId(), config.content()));
            }
            for (Config config : configs) {
                Await.until(
                        config.dataId(),
                        () -> config.content().equals(client.await(() -> connection.read(config.dataId()))));
            }
        }
        return configs;
    }
}
