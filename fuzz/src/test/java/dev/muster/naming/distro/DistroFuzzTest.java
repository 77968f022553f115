package dev.muster.naming.distro;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import dev.muster.fuzz.Parts;
import dev.muster.fuzz.Target;
import dev.muster.naming.Instance;
import dev.muster.naming.Registry;
import dev.muster.naming.format.Gossip;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A peer's Distro items, one each second. An item may be refused, but must leave nothing behind that fails a timer or a
 * client's read.
 */
class DistroFuzzTest extends Target {
    private static final String SERVICE = "service { namespace: 'public' group: 'g' name: 's' }";
    private static final String ENDPOINT = "endpoint { ip: '127.0.0.1' port: 80 }";
    private static final String INSTANCE =
            "{ " + ENDPOINT + " cluster: 'c' weight: 1 healthy: true enabled: true metadata: '\\1k\\1v' }";
    private static final String REGISTRATION =
            "registration { " + SERVICE + " connection: 1 stamp: 5 instances " + INSTANCE + " }";
    private static final String LEASE =
            "lease { " + SERVICE + ENDPOINT + " writer: 2 stamp: 6 seen: [2, 6] instance " + INSTANCE + " }";
    private static final String HASHES = Collections.nCopies(Shards.COUNT, 0).toString();

    static Stream<Gossip.Message> seeds() {
        return Stream.of(
                items(REGISTRATION, "withdrawal { " + SERVICE + " stamp: 7 instances " + INSTANCE + " }"),
                items("registration { " + SERVICE
                        + " stamp: 5 released_ms: 900 origin { node: 3 run: 3 held_ms: 900 } instances " + INSTANCE
                        + " }"),
                items(LEASE, "beat { " + SERVICE + ENDPOINT + " beat_at: 2000 }", LEASE.replace("[2, 6]", "[1, 7]")),
                items("forward { id: 1 " + SERVICE + ENDPOINT + " instance " + INSTANCE + " }", "forwarded: 1"),
                items(
                        REGISTRATION,
                        LEASE,
                        "repair_request { id: 1 registration_shards: '\\377' lease_shards: '\\377' starting: true }",
                        "next_chunk: 1"),
                items(
                        "digest { serving: true registrations: " + HASHES + " leases: " + HASHES + " }",
                        "chunk_end { repair: 1 finished_shards: [0, 255] last: true }"));
    }

    @Test
    void theSeedsReachTheRegistry() {
        assertThat(receive(items(REGISTRATION))).hasSize(1);
        assertThat(receive(items(LEASE))).hasSize(1);
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(Gossip.@NotNull Message input) throws Throwable {
        check(input.getSerializedSize(), () -> receive(input));
    }

    /** Returns what is listed after the last item. */
    private static List<Instance> receive(Gossip.Message input) {
        AtomicLong nowMs = new AtomicLong();
        Registry registry = new Registry(nowMs::get, (service, count) -> {}, () -> Long.MAX_VALUE);
        DistroNode node = new DistroNode(1, 1, registry, nowMs::get, nowMs::get, Effects.NONE);
        node.up(2, 2);
        node.dialled(false);
        long sequence = 0;
        for (Gossip.Item item : input.getItemsList()) {
            try {
                node.receive(
                        2,
                        2,
                        input.toBuilder()
                                .setSequence(++sequence)
                                .setSentAt(nowMs.addAndGet(1000))
                                .clearItems()
                                .addItems(item)
                                .build());
            } catch (IllegalArgumentException refused) {
                // The transport logs it, and the digests repair what the message would have brought.
            }
            node.tick();
            node.flush();
        }
        List<Instance> listed = new ArrayList<>();
        registry.services()
                .forEach(service -> listed.addAll(registry.image(service).instances()));
        listed.forEach(instance -> instance.metadata().toMap());

        node.down(2);
        for (int second = 0; second < 4; second++) {
            nowMs.addAndGet(1000L << (2 * second));
            node.tick();
        }
        return listed;
    }

    private static Gossip.Message items(String... items) {
        return Parts.message(Gossip.Message.class, "lag_ms: 0 items { " + String.join(" } items { ", items) + " }");
    }
}
