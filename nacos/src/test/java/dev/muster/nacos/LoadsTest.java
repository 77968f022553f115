package dev.muster.nacos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cluster.NodeAddress;
import dev.muster.nacos.wire.Loads;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class LoadsTest {
    @Property(tries = 200, seed = "7")
    void levellingLeavesTheNodesWithinOneClientOfEachOther(
            @ForAll @Size(min = 1, max = 7) List<@IntRange(max = 1000) Integer> counts) {
        int[] clients = counts.stream().mapToInt(Integer::intValue).toArray();
        int[] after = clients.clone();
        for (Loads.Move move : loads(clients).levelling(0)) {
            int from = move.from().port() - 1;
            assertThat(move.keep()).isLessThan(after[from]);
            after[move.to().port() - 1] += after[from] - move.keep();
            after[from] = move.keep();
        }
        var spread = Arrays.stream(after).summaryStatistics();
        assertThat(spread.getMax() - spread.getMin()).isLessThanOrEqualTo(1);
    }

    @Test
    void nodesWithinTheToleranceAreLeftAlone() {
        assertThat(loads(105, 100, 95).levelling(0.1)).isEmpty();
    }

    @Test
    void rebalancingByItselfTakesSmallStepsAndIgnoresSmallDifferences() {
        assertThat(Rebalancer.step(3000, loads(3000, 3000, 0))).isEqualTo(100);
        assertThat(Rebalancer.step(10, loads(10, 10, 0))).isEqualTo(2);
        assertThat(Rebalancer.step(7, loads(7, 0, 0))).isZero();
        assertThat(Rebalancer.step(1050, loads(1050, 1000, 950))).isZero();
        assertThat(Rebalancer.step(100, loads(3000, 100, 0))).isZero();
    }

    private static Loads loads(int... clients) {
        return new Loads(IntStream.range(0, clients.length)
                .mapToObj(i -> new Loads.Node(new NodeAddress("127.0.0.1", i + 1), clients[i], clients[i]))
                .toList());
    }
}
