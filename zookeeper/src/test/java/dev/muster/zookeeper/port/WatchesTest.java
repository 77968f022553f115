package dev.muster.zookeeper.port;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.Refusal;
import java.util.List;
import org.junit.jupiter.api.Test;

class WatchesTest {
    private final Budget budget = new Budget(4000);
    private final Watches watches = new Watches(budget);

    private static Watcher watcher() {
        return new Watcher(1, null, null, null);
    }

    private int fill(Watcher watcher) {
        for (int added = 0; ; added++) {
            try {
                watches.add(watcher, "/" + added, Watches.DATA);
                watches.add(watcher, "/" + added, Watches.RECURSIVE);
            } catch (Refusal full) {
                assertThat(Refusal.codeOf(full)).isEqualTo(Code.QUOTA_EXCEEDED);
                return added;
            }
        }
    }

    @Test
    void aConnectionGetsHalfOfTheBudgetAndGivesAllOfItBack() {
        List<Watcher> watchers = List.of(watcher(), watcher(), watcher());
        assertThat(watchers).map(this::fill).containsExactly(6, 6, 1);
        assertThat(watches.count()).isEqualTo(26);

        watchers.forEach(watches::forget);
        assertThat(watches.count()).isZero();
        assertThat(watches.byPath()).isEmpty();
        assertThat(budget.tryTake(Long.MAX_VALUE)).isTrue();
    }
}
