package dev.muster.bench;

import dev.muster.bench.etcd.EtcdRows;
import dev.muster.bench.measure.Suite;
import dev.muster.bench.nacos.AccessRows;
import dev.muster.bench.nacos.AdminCalls;
import dev.muster.bench.nacos.Crowds;
import dev.muster.bench.nacos.DatabaseRows;
import dev.muster.bench.nacos.NacosRows;
import dev.muster.bench.nacos.Scale;
import dev.muster.bench.zookeeper.ZooKeeperRows;
import java.nio.file.Path;
import java.util.List;

/** Everything that can be run, in the order of running. */
final class Suites {
    private Suites() {}

    /** Both folders are absolute. {@code percent} shrinks the suites whose sizes are the point. */
    static List<Suite> all(Path nacos, Path muster, int percent) {
        return List.of(
                NacosRows.oneNode(nacos, muster),
                NacosRows.threeNodes(nacos, muster),
                DatabaseRows.publishes(nacos, muster),
                EtcdRows.speed(muster),
                ZooKeeperRows.speed(muster),
                Crowds.suite(nacos, muster, percent),
                Scale.suite(muster, percent),
                Mixed.suite(muster, percent),
                AccessRows.suite(muster),
                AdminCalls.suite(muster),
                DatabaseRows.starts(muster),
                EtcdRows.size(muster),
                ZooKeeperRows.size(muster));
    }
}
