package dev.muster.naming.distro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.naming.Instance;
import dev.muster.naming.Metadata;
import dev.muster.naming.ServiceName;
import dev.muster.naming.distro.SimulatedCluster.Node;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Plays a story on a simulated cluster, a step a line. Nodes are n1, n2 and so on; an instance is a letter and its
 * weight, with "!" when unhealthy. Each step takes 20 ms.
 *
 * <pre>
 * grpc n1 a1 b1    a's connection to n1 registers these     http n1 a1    register a heartbeat instance
 * leave n1 a       that connection deregisters              delete n1 a   deregister it
 * close n1 a       the client closes it                     beats n1 a    it beats to n1 every 5 s from now on
 * release n1 a     the node closes it                       silent a      it stops beating
 * withdraw n1 a    a deregisters on a new connection to n1
 * expect n1 a1 b2  the node, or "all", lists exactly these  keep a        from now on no ready node may omit it
 * </pre>
 */
final class Script {
    static final ServiceName ORDERS = SimulatedCluster.service("orders");

    final SimulatedCluster cluster;
    private final Map<Character, String> beating = new HashMap<>();

    Script(int nodes) {
        cluster = new SimulatedCluster(nodes, 1);
    }

    Script play(String story) {
        for (String step : story.lines().toList()) {
            try {
                step(step.replaceAll("#.*", "").strip().split(" +"));
                cluster.advance(20);
            } catch (AssertionError e) {
                throw new AssertionError("at '" + step + "': " + e.getMessage(), e);
            }
        }
        return this;
    }

    private void step(String[] words) {
        switch (words[0]) {
            case "grpc" ->
                cluster.node(index(words[1]))
                        .register(
                                letter(words[2]),
                                ORDERS,
                                Stream.of(words).skip(2).map(Script::instance).toList());
            case "leave" -> cluster.node(index(words[1])).register(letter(words[2]), ORDERS, List.of());
            case "withdraw" -> node(words).withdraw(ORDERS, instance(words[2]));
            case "close", "release" -> node(words).disconnect(letter(words[2]), ORDERS, words[0].equals("release"));
            case "http" -> node(words).write(ORDERS, instance(words[2]).endpoint(), instance(words[2]), () -> {});
            case "delete" -> node(words).write(ORDERS, instance(words[2]).endpoint(), null, () -> {});
            case "beats" -> {
                beating.put(letter(words[2]), words[1]);
                beat(words);
            }
            case "silent" -> beating.remove(letter(words[1]));
            case "start" -> cluster.start(index(words[1]));
            case "kill" -> cluster.kill(index(words[1]));
            case "drain" -> node(words).drain();
            case "pause" -> cluster.pause(index(words[1]), ms(words[2]));
            case "skew" -> cluster.skewMs[index(words[1])] = ms(words[2]);
            case "isolate" -> cluster.isolate(index(words[1]));
            case "cut" -> cluster.cut(index(words[1]), index(words[2]));
            case "drop" -> cluster.blocked[index(words[1])][index(words[2])] = true;
            case "heal" -> cluster.heal();
            case "advance" -> cluster.advance(ms(words[1]));
            case "keep" -> cluster.onChange = (node, service) -> expectKept(node, words[1]);
            case "expect" -> expect(words);
            default -> throw new IllegalArgumentException(words[0]);
        }
    }

    private void expect(String[] words) {
        List<Node> nodes = words[1].equals("all") ? cluster.serving() : List.of(cluster.node(index(words[1])));
        assertThat(nodes).isNotEmpty().allMatch(node -> node.ready, "ready");
        for (Node node : nodes) {
            assertThat(node.list(ORDERS))
                    .as("n" + (node.index + 1))
                    .map(Script::word)
                    .containsExactlyInAnyOrder(Arrays.copyOfRange(words, 2, words.length));
        }
    }

    private static void expectKept(Node node, String letter) {
        if (node.ready)
            assertThat(node.list(ORDERS))
                    .map(Script::word)
                    .anyMatch(word -> word.startsWith(letter) && !word.endsWith("!"));
    }

    private void beat(String[] words) {
        if (!words[1].equals(beating.get(letter(words[2])))) return;
        node(words).beat(ORDERS, instance(words[2]).endpoint());
        cluster.after(5000, () -> beat(words));
    }

    private DistroNode node(String[] words) {
        return cluster.node(index(words[1])).distro;
    }

    private static int index(String node) {
        return Integer.parseInt(node.substring(1)) - 1;
    }

    private static char letter(String word) {
        return word.charAt(0);
    }

    private static long ms(String duration) {
        return Duration.parse("PT" + duration).toMillis();
    }

    private static Instance instance(String word) {
        int weight = word.length() > 1 ? word.charAt(1) - '0' : 0;
        return SimulatedCluster.instance(letter(word), weight, Metadata.EMPTY).withHealthy(!word.endsWith("!"));
    }

    private static String word(Instance instance) {
        return Character.toString(instance.endpoint().port())
                + (int) instance.weight()
                + (instance.healthy() ? "" : "!");
    }
}
