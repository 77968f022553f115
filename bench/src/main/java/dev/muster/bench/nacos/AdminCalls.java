package dev.muster.bench.nacos;

import dev.muster.bench.measure.Effort;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Stats;
import dev.muster.bench.measure.Suite;
import dev.muster.bench.measure.Unit;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Times the admin calls on one node that holds 100,000 configs and 100,000 instances. A failed call ends the round. */
public final class AdminCalls {
    private static final int ITEMS = 100_000;
    private static final int SERVICES = 5000;
    private static final int LARGE_SERVICE = 10_000;
    private static final int REPEATS = 7;
    private static final String CONFIG = "groupName=DEFAULT_GROUP&dataId=admin-77777";
    private static final String INSTANCE = "serviceName=large&ephemeral=true&port=80&ip=" + Fixtures.ip(77);

    /** The answer to a call, below {@code /nacos}, must hold the text. */
    private record Call(String title, String method, String target, String expected) {
        Call(String title, String target, String expected) {
            this(title, "GET", target, expected);
        }
    }

    private static final List<Call> CALLS = List.of(
            new Call("Configs: first page", "/v3/admin/cs/config/list?pageNo=1&pageSize=100", "\"totalCount\":100000"),
            new Call("Configs: last page", "/v3/admin/cs/config/list?pageNo=1000&pageSize=100", "admin-99999"),
            new Call(
                    "Configs: search by name",
                    "/v3/admin/cs/config/list?pageNo=1&pageSize=100&dataId=*-7777*",
                    "\"totalCount\":11"),
            new Call(
                    "Configs: search by content",
                    "/v3/admin/cs/config/list?pageNo=1&pageSize=100&configDetail=*77777*",
                    "admin-77777"),
            new Call("Config: detail", "/v3/admin/cs/config?" + CONFIG, "some.setting"),
            new Call("Config: publish", "POST", "/v3/admin/cs/config?content=77777.some.setting&" + CONFIG, "true"),
            new Call("Config: history", "/v3/admin/cs/history/list?pageNo=1&pageSize=100&" + CONFIG, "admin-77777"),
            new Call("Config: listeners", "/v3/admin/cs/config/listener?" + CONFIG, "\"code\":0"),
            new Call("Configs: export all", "/v3/admin/cs/config/export", "admin-99999"),
            new Call("Namespaces", "/v3/admin/core/namespace/list", "100000"),
            new Call("Services: first page", "/v3/admin/ns/service/list?pageNo=1&pageSize=100", "\"totalCount\":5001"),
            new Call(
                    "Services: search",
                    "/v3/admin/ns/service/list?pageNo=1&pageSize=100&serviceNameParam=4999",
                    "small-4999"),
            new Call("Service: detail", "/v3/admin/ns/service?serviceName=large", "large"),
            new Call(
                    "Instances of a service of 10,000: all",
                    "/v3/admin/ns/instance/list?serviceName=large",
                    Fixtures.ip(9999)),
            new Call(
                    "Instances of a service of 10,000: a page",
                    "/v3/admin/ns/instance/page?serviceName=large&pageNo=50&pageSize=100",
                    "\"totalCount\":10000"),
            new Call("Instance: override", "PUT", "/v3/admin/ns/instance/partial?weight=5&" + INSTANCE, "ok"),
            new Call("Service: timeline", "/v3/admin/ns/service/timeline?serviceName=large", "operator"),
            new Call(
                    "Service: subscribers",
                    "/v3/admin/ns/service/subscribers?serviceName=large&pageNo=1&pageSize=100",
                    "\"code\":0"),
            new Call("Clients", "/v3/admin/ns/client/list", "127.0.0.1"),
            new Call("Connections", "/v3/admin/core/loader/current", "127.0.0.1"),
            new Call("Prometheus service discovery, all instances", "/prometheus", Fixtures.ip(ITEMS - 1)),
            new Call("Metrics", "/actuator/prometheus", "muster_"),
            new Call("Audit trail: search", "/v3/admin/core/audit?text=admin-77777", "admin-77777"));

    private AdminCalls() {}

    public static Suite suite(Path muster) {
        List<Metric> metrics = CALLS.stream()
                .map(call -> Metric.of(call.title, Unit.MILLIS).beside("first", Unit.MILLIS))
                .toList();
        Row row = Row.of("admin-calls", Effort.ONCE, metrics, (servers, timing) -> measure(servers));
        return new Suite("admin", "Admin calls", 1, List.of(), List.of(new MusterSide(muster, "-Xmx2g")), List.of(row));
    }

    /** The first call finds cold code. The figure is the median of those after it. */
    private static List<Sample> measure(Deployment servers) throws Exception {
        servers.startAfresh();
        Node node = servers.node(0);
        try (var client = new RawClient()) {
            List<RawConnection> owners = client.connect(node, LARGE_SERVICE / 10);
            client.forEach(
                    0,
                    ITEMS,
                    i -> owners.get(i % owners.size())
                            .publish("admin-" + i, Fixtures.content(i, Fixtures.CONFIG_BYTES)));
            client.forEach(0, owners.size(), i -> owners.get(i).registerAll("large", Fixtures.instances(10 * i, 10)));
            int each = (ITEMS - LARGE_SERVICE) / SERVICES;
            client.forEach(
                    0,
                    SERVICES,
                    i -> owners.get(i % owners.size())
                            .registerAll("small-" + i, Fixtures.instances(LARGE_SERVICE + each * i, each)));
            List<Sample> samples = new ArrayList<>();
            for (Call call : CALLS) {
                double first = millis(node, call);
                double[] later = new double[REPEATS];
                for (int i = 0; i < REPEATS; i++) later[i] = millis(node, call);
                samples.add(Sample.of(Stats.median(later), first));
            }
            return samples;
        }
    }

    private static double millis(Node node, Call call) throws IOException {
        long start = System.nanoTime();
        String answer = NacosHttp.call(node, call.method, "/nacos" + call.target);
        double millis = (System.nanoTime() - start) / 1e6;
        if (!answer.contains(call.expected)) throw new IOException(call.title + " lacks " + call.expected);
        return millis;
    }
}
