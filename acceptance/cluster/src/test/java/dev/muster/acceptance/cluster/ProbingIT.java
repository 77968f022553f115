package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.Prerequisites.requireCommand;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The health checks of persistent instances are shared out among the nodes. */
class ProbingIT extends ThreeNodeDrill {
    private static final List<String> SERVICES = List.of("a", "b", "c", "d");
    private static final Pattern PID = Pattern.compile("pid=(\\d+)");

    private record Probe(String service, long pid) {}

    private final List<Probe> probes = new CopyOnWriteArrayList<>();
    private volatile int status = 200;

    @Test
    void eachInstanceIsProbedByOneNodeAndByAnotherWhenThatDies() throws Exception {
        requireCommand(sandbox, "ss", "--version");
        ExecutorService threads = Executors.newCachedThreadPool();
        HttpServer target = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        target.createContext("/", this::answer);
        target.setExecutor(threads);
        target.start();
        try {
            NacosApi api = cluster.node(0).api();
            for (String service : SERVICES) {
                api.register(service, target.getAddress().getPort(), "ephemeral", false);
                api.checkHealthBy(service, "type", "HTTP", "path", "/" + service);
            }
            awaitOneProberEach();
            long pid = probersOf("a").get(0);
            Node prober = cluster.nodes().stream()
                    .filter(node -> node.program().pid() == pid)
                    .findAny()
                    .orElseThrow();
            awaitHealth(cluster.nodes(), true);

            prober.kill();
            status = 503;

            awaitHealth(cluster.except(prober), false);
            awaitOneProberEach();
        } finally {
            target.stop(0);
            threads.shutdown();
        }
    }

    /** All nodes probe from 127.0.0.1, so it takes the kernel to say whose connection this is. */
    private void answer(HttpExchange exchange) throws IOException {
        String filter = "sport = :%d and dport = :%d"
                .formatted(
                        exchange.getRemoteAddress().getPort(),
                        exchange.getLocalAddress().getPort());
        Matcher owner = PID.matcher(sandbox.execute("ss", "--tcp", "--numeric", "--processes", filter));
        if (owner.find()) {
            probes.add(new Probe(exchange.getRequestURI().getPath().substring(1), Long.parseLong(owner.group(1))));
        }
        exchange.sendResponseHeaders(status, -1);
        exchange.close();
    }

    /** If a second node probed, it would show among any three probes in a row. */
    private void awaitOneProberEach() {
        eventually(() -> {
            probes.clear();
            eventually(() ->
                    assertThat(SERVICES).allMatch(service -> probersOf(service).size() >= 3));
            SERVICES.forEach(service ->
                    assertThat(Set.copyOf(probersOf(service))).as(service).hasSize(1));
        });
    }

    private List<Long> probersOf(String service) {
        return probes.stream()
                .filter(probe -> probe.service().equals(service))
                .map(Probe::pid)
                .toList();
    }

    private static void awaitHealth(List<Node> nodes, boolean healthy) {
        eventually(() -> nodes.forEach(node ->
                SERVICES.forEach(service -> assertThat(Json.column(node.api().hosts(service), "healthy"))
                        .containsExactly(String.valueOf(healthy)))));
    }
}
