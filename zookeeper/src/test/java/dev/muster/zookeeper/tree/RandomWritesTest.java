package dev.muster.zookeeper.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.Op;
import dev.muster.zookeeper.wire.Steps;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.CreateTTLRequest;
import org.apache.zookeeper.proto.DeleteRequest;
import org.apache.zookeeper.proto.SetACLRequest;
import org.apache.zookeeper.proto.SetDataRequest;

class RandomWritesTest {
    private static final int[] OPS = {
        Op.CREATE, Op.CREATE_2, Op.CREATE_CONTAINER, Op.CREATE_TTL, Op.DELETE, Op.DELETE, Op.SET_DATA, Op.SET_ACL
    };
    private static final List<String> NAMES =
            List.of("/a", "/a", "/b", "/zookeeper/quota", "/zookeeper_limits", "/zookeeper_stats", "/");

    /** Garbled requests are among them: an exception would halt the log on every node. */
    @Property(tries = 40, seed = "1")
    void aReplicaRestoredAtAnyPointAgreesAndTheTotalsStayTrue(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Driver original = new Driver();
        Driver replica = new Driver();
        for (int i = 0; i < 400; i++) {
            long session = 1L + random.nextInt(3);
            int kind = random.nextInt(40);
            int op = kind == 0 ? Op.CLOSE_SESSION : kind < 8 ? Op.MULTI : OPS[random.nextInt(OPS.length)];
            byte[] request = Driver.bytes(request(op, random));
            if (kind > 35) request[random.nextInt(request.length)] = (byte) random.nextInt();
            List<Step> steps = new ArrayList<>();
            for (Driver driver : List.of(original, replica)) {
                driver.open(session);
                steps.add(driver.write(session, op, out -> out.raw(request)));
            }
            assertThat(steps.get(1).code()).isEqualTo(steps.get(0).code());
            assertThat(steps.get(1).changes()).isEqualTo(steps.get(0).changes());
            assertThat(Driver.bytes(steps.get(1).reply()))
                    .isEqualTo(Driver.bytes(steps.get(0).reply()));
            if (random.nextInt(30) == 0) replica = replica.restored();
        }
        assertThat(replica.image()).isEqualTo(original.image());
        Tree kept = original.machine.tree();
        Tree rebuilt = original.restored().machine.tree();
        assertThat(kept.sessions()).isEqualTo(rebuilt.sessions());
        assertThat(kept.sweepable()).isEqualTo(rebuilt.sweepable());
        assertThat(kept.ephemerals()).isEqualTo(rebuilt.ephemerals());
        assertThat(kept.root().subtreeCount()).isEqualTo(rebuilt.root().subtreeCount());
        assertThat(kept.root().subtreeBytes()).isEqualTo(rebuilt.root().subtreeBytes());
        assertThat(kept.bytes()).isEqualTo(weight(kept.root(), "") - weight(Tree.FRESH.root(), ""));
    }

    private static long weight(Znode node, String path) {
        return node.weight()
                + (node.owner() == 0 ? 0 : 80 + path.length())
                + node.children().all().stream()
                        .mapToLong(child -> weight(child, path + "/" + child.name()))
                        .sum();
    }

    private static Body request(int op, Random random) {
        String path = random.ints(1 + random.nextInt(3), 0, NAMES.size())
                .mapToObj(NAMES::get)
                .collect(Collectors.joining());
        byte[] data = random.nextInt(5) == 0
                ? null
                : ("count=1,bytes=-1=;byteHardLimit=" + random.nextInt(200)).getBytes(UTF_8);
        List<ACL> acl = new ArrayList<>(ZooDefs.Ids.OPEN_ACL_UNSAFE);
        if (random.nextBoolean()) acl.add(new ACL(1, new Id("digest", "user:" + random.nextInt(3))));
        int version = random.nextInt(3) - 1;
        return switch (op) {
            case Op.CREATE_TTL ->
                Body.of(new CreateTTLRequest(path, data, acl, 5 + random.nextInt(2), random.nextInt(9)));
            case Op.DELETE -> Body.of(new DeleteRequest(path, version));
            case Op.SET_DATA -> Body.of(new SetDataRequest(path, data, version));
            case Op.SET_ACL -> Body.of(new SetACLRequest(path, acl, version));
            case Op.MULTI ->
                Steps.all(random.ints(2, 0, OPS.length - 1)
                        .mapToObj(i -> Steps.result(OPS[i], request(OPS[i], random)))
                        .toList());
            default -> Body.of(new CreateRequest(path, data, acl, random.nextBoolean() ? 0 : random.nextInt(5)));
        };
    }
}
