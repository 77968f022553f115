package dev.muster.naming;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SubscriptionsTest {
    private static final ServiceName ORDERS = new ServiceName("public", "G", "orders");

    private record Timer(long delayMs, Runnable task) {}

    private final Deque<Timer> timers = new ArrayDeque<>();
    private final Subscriptions subscriptions =
            new Subscriptions((delayMs, task) -> timers.add(new Timer(delayMs, task)));
    private final AtomicInteger told = new AtomicInteger();

    @Test
    void aChangeAfterAQuietMomentIsToldAtOnceUntilTheSubscriberLeaves() {
        Subscriptions.Subscriber subscriber = told::incrementAndGet;
        subscriptions.subscribe(ORDERS, subscriber);
        subscriptions.changed(ORDERS, 3);
        assertThat(timers).extracting(Timer::delayMs).containsExactly(2L);
        timers.remove().task().run();
        subscriptions.changed(ORDERS, 4);
        assertThat(told).hasValue(2);

        subscriptions.unsubscribe(ORDERS, subscriber);
        timers.remove().task().run();
        subscriptions.changed(ORDERS, 5);
        assertThat(told).hasValue(2);
    }

    @Test
    void changesBehindTheFirstOneToALargeServiceAreToldOnce() {
        for (int i = 0; i < 100; i++) subscriptions.subscribe(ORDERS, told::incrementAndGet);

        for (int i = 0; i < 5000; i++) subscriptions.changed(ORDERS, 5000);
        assertThat(told).hasValue(100);
        assertThat(timers).extracting(Timer::delayMs).containsExactly(1000L);

        timers.remove().task().run();
        assertThat(told).hasValue(200);
        timers.remove().task().run();
        assertThat(told).hasValue(200);
        assertThat(timers).isEmpty();
    }
}
