package dev.muster.zookeeper.port;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.zookeeper.tree.Step;
import dev.muster.zookeeper.tree.Tree;
import dev.muster.zookeeper.tree.TreeMachine;
import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.Code;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class FeedTest {
    @Test
    void aLoopThatIsFarBehindGetsStepsWithNoGapAndThenAJump() {
        Feed feed = new Feed(task -> {}, () -> {});
        Tree fresh = new TreeMachine().tree();
        IntFunction<Step> step = zxid -> new Step(
                new Tree(zxid, fresh.root(), fresh.sessions(), fresh.sweepable(), 0, 0, false),
                List.of(),
                0,
                Code.OK,
                Body.NONE,
                0,
                null);
        List<Step> taken = new ArrayList<>();
        for (int zxid = 1; zxid <= 150_000; zxid++) feed.accept(step.apply(zxid));
        feed.drain(taken::add);
        feed.accept(step.apply(150_001));
        feed.drain(taken::add);

        assertThat(taken.subList(99_999, taken.size()))
                .map(each -> List.of(each.tree().zxid(), each.ousted()))
                .containsExactly(List.of(100_000L, 0L), List.of(150_000L, Step.EVERYONE), List.of(150_001L, 0L));
    }
}
