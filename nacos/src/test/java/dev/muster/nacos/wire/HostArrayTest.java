package dev.muster.nacos.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.muster.naming.Endpoint;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HostArrayTest {
    private static final String SERVICE = "G@@orders";

    private static Instance instance(int port) {
        return Instance.bare(new InstanceKey(new Endpoint("127.0.0.1", port), "DEFAULT"));
    }

    private static ByteString writtenWhole(List<Instance> instances) {
        return Json.value(out -> {
            out.writeStartArray();
            for (Instance instance : instances) {
                out.writeStartObject();
                ServiceLists.host(out, SERVICE, instance);
                out.writeEndObject();
            }
            out.writeEndArray();
        });
    }

    @Test
    void eachVersionIsWhatWritingItWholeGives() {
        Random random = new Random(1);
        List<Instance> instances = new ArrayList<>();
        for (int port = 0; port < 300; port++) instances.add(instance(port));
        HostArray hosts = HostArray.EMPTY;
        while (!instances.isEmpty()) {
            int at = random.nextInt(instances.size());
            switch (random.nextInt(5)) {
                case 0 -> instances.add(at, instance(random.nextInt(400)));
                case 1 -> instances.set(at, instances.get(at).withHealthy(false));
                default -> instances.remove(at);
            }

            hosts = hosts.next(SERVICE, instances);

            assertThat(hosts.json().toStringUtf8())
                    .isEqualTo(writtenWhole(instances).toStringUtf8());
        }
    }

    /** What was written anew shows by the other name that it is given. */
    @Test
    void mostOfAListIsTakenOverWhenItsFirstInstanceLeavesAndAnotherComes() {
        List<Instance> instances = new ArrayList<>();
        for (int port = 0; port <= 5000; port++) instances.add(instance(port));
        HostArray before = HostArray.EMPTY.next(SERVICE, instances.subList(0, 5000));

        HostArray after = before.next("G@@anew", instances.subList(1, 5001));

        assertThat(Json.parse(Json.object(out -> {}, "hosts", after.json()).toByteArray(), "it")
                        .objects("hosts"))
                .hasSize(5000)
                .filteredOn(host -> host.text("serviceName").equals("G@@anew"))
                .hasSizeBetween(1, 500);
    }
}
