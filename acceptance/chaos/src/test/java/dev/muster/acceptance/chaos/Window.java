package dev.muster.acceptance.chaos;

import static org.junit.jupiter.api.Assertions.assertAll;

import dev.muster.acceptance.history.Finding;
import dev.muster.acceptance.history.Plan;
import dev.muster.acceptance.history.Workload;
import dev.muster.acceptance.history.etcd.EtcdWorkload;
import dev.muster.acceptance.history.nacos.NacosWorkload;
import dev.muster.acceptance.history.zookeeper.ZooKeeperWorkload;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/** A stretch of a run with keys and clients of its own, so that its histories are checked apart from all others. */
final class Window implements AutoCloseable {
    private static final int PAUSE_MS = Integer.getInteger("muster.pause-ms", 100);

    private final String name;
    private final Map<String, Workload> workloads = new LinkedHashMap<>();

    Window(Stage stage, String name, long seed) {
        this.name = name;
        var plan = new Plan(stage.nodes(), name, seed, PAUSE_MS);
        workloads.put("ZooKeeper", new ZooKeeperWorkload(plan, stage.zooKeeperPort));
        workloads.put("Nacos", new NacosWorkload(plan, stage.database != null));
        workloads.put("etcd", new EtcdWorkload(plan, stage.etcdPort));
    }

    Map<String, LongSupplier> acknowledgedWrites() {
        Map<String, LongSupplier> counts = new LinkedHashMap<>();
        workloads.forEach((protocol, workload) -> counts.put(protocol, workload::acknowledgedWrites));
        return counts;
    }

    void stop() {
        workloads.values().forEach(Workload::stop);
    }

    List<Finding> check() {
        return workloads.values().stream()
                .flatMap(workload -> workload.check().stream())
                .toList();
    }

    void save(Evidence evidence) throws IOException {
        for (var workload : workloads.entrySet()) {
            Files.write(
                    evidence.file(name + "-" + workload.getKey() + ".txt"),
                    workload.getValue().operations().stream()
                            .map(Object::toString)
                            .toList());
        }
    }

    @Override
    public void close() {
        assertAll(workloads.values().stream().map(workload -> workload::close));
    }

    @Override
    public String toString() {
        List<String> counts = new ArrayList<>();
        workloads.forEach((protocol, workload) -> counts.add("%s %d calls, %d writes acknowledged"
                .formatted(protocol, workload.operations().size(), workload.acknowledgedWrites())));
        return name + ": " + String.join("; ", counts);
    }
}
