package dev.muster.zookeeper.port;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.zookeeper.tree.Driver;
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
    void noLoopShowsAStepBeforeEveryLoopHasIt() {
        Driver driver = new Driver();
        Feed first = new Feed(driver.machine::published, task -> {}, () -> {});
        List<Long> shown = new ArrayList<>();
        driver.machine.follow(first);
        driver.machine.follow(new TreeMachine.Follower() {
            @Override
            public void prepare(Step step, long number) {
                first.drain(taken -> shown.add(taken.tree().zxid()));
            }

            @Override
            public void release(Step step) {}
        });

        driver.open(1);
        assertThat(shown).containsExactly(0L);
        first.drain(taken -> shown.add(taken.tree().zxid()));
        assertThat(shown).containsExactly(0L, 1L);
    }

    @Test
    void aLoopThatIsFarBehindGetsStepsWithNoGapAndThenAJump() {
        Feed feed = new Feed(() -> Long.MAX_VALUE, task -> {}, () -> {});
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
        for (int zxid = 1; zxid <= 150_000; zxid++) feed.prepare(step.apply(zxid), zxid);
        feed.drain(taken::add);
        feed.prepare(step.apply(150_001), 150_001);
        feed.drain(taken::add);

        assertThat(taken.subList(99_999, taken.size()))
                .map(each -> List.of(each.tree().zxid(), each.ousted()))
                .containsExactly(List.of(100_000L, 0L), List.of(150_000L, Step.EVERYONE), List.of(150_001L, 0L));
    }
}
