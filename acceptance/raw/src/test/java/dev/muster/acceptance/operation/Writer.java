package dev.muster.acceptance.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Reply;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Writes and removes keys of its own, one at a time, and remembers what was acknowledged. One thread at a time. */
abstract class Writer {
    private static final int KEYS = 60;

    private final Map<Integer, String> acknowledged = new HashMap<>();
    private final Random random;
    private int version;
    private int unansweredKey;
    private String unansweredValue;

    Writer(long seed) {
        random = new Random(seed);
    }

    abstract void put(int key, String value);

    abstract void remove(int key);

    abstract Map<Integer, String> readAll();

    /** Returns when a write gets no answer. A refusal fails the test. */
    final void writeUntilCutOff(AtomicInteger acknowledgements) {
        while (true) {
            unansweredKey = 1 + random.nextInt(KEYS);
            unansweredValue = random.nextInt(5) == 0 ? null : ++version + "x".repeat(random.nextInt(900));
            try {
                if (unansweredValue == null) {
                    remove(unansweredKey);
                } else {
                    put(unansweredKey, unansweredValue);
                }
            } catch (UncheckedIOException cutOff) {
                return;
            }
            acceptLastWrite();
            acknowledgements.incrementAndGet();
        }
    }

    /** The write that got no answer may have happened or not; everything else must be as it was acknowledged. */
    final void verify(String when) {
        Map<Integer, String> found = readAll();
        if (Objects.equals(found.get(unansweredKey), unansweredValue)) {
            acceptLastWrite();
        }
        assertThat(found)
                .as("%s %s", getClass().getSimpleName(), when)
                .containsExactlyInAnyOrderEntriesOf(acknowledged);
    }

    private void acceptLastWrite() {
        acknowledged.compute(unansweredKey, (key, old) -> unansweredValue);
    }

    static final class Configs extends Writer {
        private final NacosApi api;
        private final String prefix;

        Configs(NacosApi api, String prefix, long seed) {
            super(seed);
            this.api = api;
            this.prefix = prefix;
        }

        @Override
        void put(int key, String value) {
            api.publish(prefix + key, value);
        }

        @Override
        void remove(int key) {
            api.remove(prefix + key);
        }

        @Override
        Map<Integer, String> readAll() {
            Map<Integer, String> found = new HashMap<>();
            for (int key = 1; key <= KEYS; key++) {
                Reply reply = api.tryRead(prefix + key);
                if (reply.status() != 404) {
                    found.put(key, reply.ok().text());
                }
            }
            return found;
        }
    }

    /** A key is the last number of a loopback address, and the value is in the instance's metadata. */
    static final class Instances extends Writer {
        private static final String NETWORK = "127.0.0.";

        private final NacosApi api;
        private final String service;
        private final int port;

        Instances(NacosApi api, String service, int port, long seed) {
            super(seed);
            this.api = api;
            this.service = service;
            this.port = port;
        }

        @Override
        void put(int key, String value) {
            api.register(service, port, "ip", NETWORK + key, "ephemeral", false, "metadata", "value=" + value);
        }

        @Override
        void remove(int key) {
            api.deregister(service, port, "ip", NETWORK + key, "ephemeral", false);
        }

        @Override
        Map<Integer, String> readAll() {
            return Json.elements(api.hosts(service)).stream()
                    .collect(Collectors.toMap(
                            host -> Integer.valueOf(host.path("ip").asText().substring(NETWORK.length())),
                            host -> host.at("/metadata/value").asText()));
        }
    }
}
