package dev.muster.naming.distro;

import static dev.muster.naming.distro.SimulatedCluster.instance;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.naming.Instance;
import dev.muster.naming.Metadata;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LeaseMergeTest {
    private static final int NODES = 6;

    /** More writers than a version remembers, and times too wrong for two nodes to judge a conflict alike. */
    @Property(seed = "1", tries = 500)
    void copiesConvergeHoweverTheyDisagreeOnTime(@ForAll Random random) {
        List<Lease> copies = Stream.generate(() ->
                        new Lease(Script.ORDERS, instance(1, 0, Metadata.EMPTY).endpoint()))
                .limit(NODES)
                .toList();
        for (int step = 1; step <= 40; step++) {
            int node = random.nextInt(NODES);
            Lease lease = copies.get(node);
            if (random.nextBoolean()) {
                Instance written = random.nextInt(4) == 0 ? null : instance(1, step, Metadata.EMPTY);
                lease.write(written, lease.version.next(node + 1, step), step);
            } else {
                send(copies.get(random.nextInt(NODES)), lease, random);
            }
        }
        for (int round = 0; round < 3; round++) copies.forEach(from -> copies.forEach(to -> send(from, to, random)));

        assertThat(copies).allSatisfy(copy -> {
            assertThat(copy.instance).isEqualTo(copies.get(0).instance);
            assertThat(copy.version.digest()).isEqualTo(copies.get(0).version.digest());
        });
    }

    private static void send(Lease from, Lease to, Random random) {
        if (from.version.stamp != 0) to.merge(Items.lease(Items.lease(from).getLease(), random.nextInt(-1000, 1000)));
    }
}
