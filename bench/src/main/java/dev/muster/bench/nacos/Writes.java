package dev.muster.bench.nacos;

import static dev.muster.bench.nacos.Fixtures.CONNECTIONS;
import static dev.muster.bench.nacos.Fixtures.GROUP;

import dev.muster.bench.measure.HttpLoad;
import dev.muster.bench.measure.Meter;
import dev.muster.bench.measure.Workers;
import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Node;

/** Loads in which each connection rewrites its own keys in turn. Afterwards its last write must be what is read. */
final class Writes {
    private static final int KEYS = 10;

    private final int[] keys = new int[CONNECTIONS];
    private final long[] revisions = new long[CONNECTIONS];

    private Writes() {}

    static void register(Deployment servers, Meter meter, boolean ephemeral) throws Exception {
        var writes = new Writes();
        String prefix = ephemeral ? "ephemeral-" : "persistent-";
        try (var clients = SdkClients.naming(servers)) {
            meter.measure(
                    CONNECTIONS,
                    i -> meter.tally().count(() -> {
                        writes.advance(i);
                        clients.get(i)
                                .registerInstance(
                                        prefix + writes.keys[i], Fixtures.instance(i, writes.revisions[i], ephemeral));
                        return true;
                    }));
            verify(
                    CONNECTIONS,
                    i -> clients.get((i + 1) % CONNECTIONS).getAllInstances(prefix + writes.keys[i], false).stream()
                            .anyMatch(instance -> Fixtures.revisionOf(instance) == writes.revisions[i]));
            // Left behind, persistent instances would be probed at the cost of later rows.
            Workers.once(CONNECTIONS, i -> {
                for (int key = 0; key < KEYS; key++) {
                    clients.get(i).deregisterInstance(prefix + key, Fixtures.instance(i, 0, ephemeral));
                }
                return true;
            });
        }
    }

    static void httpRegister(Deployment servers, Meter meter) throws Exception {
        var writes = new Writes();
        Node node = servers.node(0);
        NacosHttp.measure(node, meter, i -> new HttpLoad.Call("POST", writes.nextHttpRegistration(i), "ok"::equals));
        // The load's last calls were cut off with their connections, so each is repeated until it shows.
        verify(CONNECTIONS, i -> {
            NacosHttp.call(node, "POST", writes.httpRegistration(i));
            return NacosHttp.call(node, "GET", "/nacos/v1/ns/instance/list?serviceName=http-" + writes.keys[i])
                    .contains("\"" + writes.revisions[i] + "\"");
        });
    }

    static void publish(Deployment servers, Meter meter, int bytes, int writers) throws Exception {
        var writes = new Writes();
        try (var clients = SdkClients.config(servers)) {
            meter.measure(
                    writers,
                    i -> meter.tally().count(() -> {
                        writes.advance(i);
                        return clients.get(i)
                                .publishConfig(writes.dataId(i), GROUP, Fixtures.content(writes.revisions[i], bytes));
                    }));
            verify(
                    writers,
                    i -> Fixtures.content(writes.revisions[i], bytes)
                            .equals(clients.get(i).getConfig(writes.dataId(i), GROUP, 3000)));
        }
    }

    private static void verify(int writers, Workers.Task<Boolean> shown) throws Exception {
        for (int i = 0; i < writers; i++) {
            int connection = i;
            Await.until("the last write to show", () -> shown.run(connection));
        }
    }

    private void advance(int connection) {
        keys[connection] = (keys[connection] + 1) % KEYS;
        revisions[connection] = Fixtures.nextRevision();
    }

    private String dataId(int connection) {
        return "write-" + connection + "-" + keys[connection];
    }

    private String nextHttpRegistration(int connection) {
        advance(connection);
        return httpRegistration(connection);
    }

    private String httpRegistration(int connection) {
        return Fixtures.instanceTarget("http-" + keys[connection], connection)
                + "&metadata=%7B%22zone%22%3A%22east%22%2C%22revision%22%3A%22" + revisions[connection] + "%22%7D";
    }
}
