package dev.muster.etcd.duty;

import dev.muster.cluster.RunningClock;
import dev.muster.etcd.store.Lease;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** When each lease expires, on a clock that counts only the time for which this process could run. One thread. */
final class LeaseTimers {
    static final long GONE = -1;

    /** Of a longer silence between two readings, only this much counts: clients could not be heard during it either. */
    private static final long MAX_STEP_MICROS = 300_000;

    private static final long MICROS = 1_000_000;

    record Timer(long id, long grantIndex, long ttlSeconds, long dueMicros) {}

    private final RunningClock clock;
    private final Map<Long, Timer> byId = new HashMap<>();
    /** Those that were handed out as due. A revocation may be on its way, so nothing renews them. */
    private final Set<Long> doomed = new HashSet<>();

    private final NavigableSet<Timer> running =
            new TreeSet<>(Comparator.comparingLong(Timer::dueMicros).thenComparingLong(Timer::id));

    LeaseTimers(LongSupplier clockMicros) {
        clock = new RunningClock(clockMicros, MAX_STEP_MICROS);
    }

    /** Starts, keeps or drops the id's timer, so that it fits what the store holds. */
    void follow(long id, @Nullable Lease lease, long extraSeconds) {
        Timer old = byId.get(id);
        if (old != null && lease != null && old.grantIndex == lease.grantIndex()) return;
        if (old != null) running.remove(byId.remove(id));
        doomed.remove(id);
        if (lease != null) start(id, lease.grantIndex(), lease.ttlSeconds(), extraSeconds);
    }

    /** Returns the whole TTL, or {@link #GONE}. */
    long renew(long id) {
        Timer old = byId.get(id);
        if (old == null || doomed.contains(id)) return GONE;
        running.remove(old);
        start(id, old.grantIndex, old.ttlSeconds, 0);
        return old.ttlSeconds;
    }

    long secondsLeft(long id) {
        Timer timer = byId.get(id);
        return timer == null
                ? GONE
                : Math.max(0, Math.min(timer.ttlSeconds, (timer.dueMicros - clock.tick()) / MICROS));
    }

    List<Timer> takeDue(int most) {
        long now = clock.tick();
        List<Timer> due = new ArrayList<>();
        while (due.size() < most && !running.isEmpty() && running.first().dueMicros <= now)
            due.add(running.pollFirst());
        for (Timer timer : due) doomed.add(timer.id);
        return due;
    }

    /** Its revocation may not have been logged, so it comes due again. */
    void putBack(Timer timer) {
        if (timer.equals(byId.get(timer.id))) running.add(timer);
    }

    private void start(long id, long grantIndex, long ttlSeconds, long extraSeconds) {
        Timer timer = new Timer(id, grantIndex, ttlSeconds, clock.tick() + (ttlSeconds + extraSeconds) * MICROS);
        byId.put(id, timer);
        running.add(timer);
    }
}
