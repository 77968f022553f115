package dev.muster.etcd.duty;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.etcd.store.KeySpace;
import dev.muster.etcd.store.Lease;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class TimersTest {
    private long micros;
    private final LeaseTimers timers = new LeaseTimers(() -> micros);

    private void grant(long id, long ttlSeconds, long grantIndex) {
        timers.follow(id, new Lease(id, ttlSeconds, grantIndex, KeySpace.empty().live()), 0);
    }

    private List<LeaseTimers.Timer> runFor(int tenthsOfASecond) {
        List<LeaseTimers.Timer> due = new ArrayList<>();
        for (int i = 0; i < tenthsOfASecond; i++) {
            micros += 100_000;
            due.addAll(timers.takeDue(10));
        }
        return due;
    }

    @Test
    void aLeaseLastsItsTtlFromTheLastRenewal() {
        grant(1, 2, 1);
        assertThat(runFor(19)).isEmpty();
        assertThat(timers.renew(1)).isEqualTo(2);
        assertThat(runFor(19)).isEmpty();
        assertThat(runFor(1)).hasSize(1);
    }

    @Test
    void aPauseOfTheProcessExpiresNothing() {
        grant(1, 5, 1);
        micros += 15_000_000;

        assertThat(runFor(1)).isEmpty();
        assertThat(timers.secondsLeft(1)).isEqualTo(4);
    }

    @Test
    void onceItsRevocationMayBeOnItsWayOnlyANewGrantRevivesTheId() {
        grant(1, 2, 1);
        LeaseTimers.Timer due = runFor(20).get(0);
        timers.putBack(due);
        assertThat(timers.renew(1)).isEqualTo(LeaseTimers.GONE);
        assertThat(runFor(1)).containsExactly(due);

        grant(1, 9, 2);
        timers.putBack(due);
        assertThat(runFor(30)).isEmpty();
        assertThat(timers.renew(1)).isEqualTo(9);
    }

    @Test
    void periodicCompactionKeepsAtLeastThePeriodAndLittleMore() {
        Compactor compactor = new Compactor(new Retention(Duration.ofSeconds(100), 0), 0);
        long lowest = 0;
        for (long second = 1; second <= 1000; second++) {
            lowest = Math.max(lowest, compactor.due(TimeUnit.SECONDS.toNanos(second), second));
            if (second > 110) assertThat(second - lowest).isBetween(100L, 110L);
        }
    }

    @Test
    void revisionCompactionRunsEveryFiveMinutesAndNoneRunsUnasked() {
        Compactor compactor = new Compactor(new Retention(Duration.ZERO, 1000), 0);

        assertThat(compactor.due(TimeUnit.MINUTES.toNanos(4), 5000)).isZero();
        assertThat(compactor.due(TimeUnit.MINUTES.toNanos(5), 5000)).isEqualTo(4000);
        assertThat(new Compactor(new Retention(Duration.ZERO, 0), 0).due(TimeUnit.DAYS.toNanos(1), 5000))
                .isZero();
    }
}
