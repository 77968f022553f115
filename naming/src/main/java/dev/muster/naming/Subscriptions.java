package dev.muster.naming;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Tells subscribers that a service has changed. The first change is told at once. Those right behind it are merged, for
 * a time that grows with the work of a push (instances times subscribers), so that a large service that changes all
 * the time costs a bounded rate. Any thread.
 */
public final class Subscriptions implements Registry.Listener {
    private static final int PUSHED_INSTANCES_PER_MS = 500;
    /** Lists are dated in milliseconds, and no two may share a date. */
    private static final long MIN_MERGE_MS = 2;

    private static final long MAX_MERGE_MS = 3000;

    public interface Subscriber {
        /** Any thread; must not block. The subscriber reads the registry for the new state. */
        void changed();
    }

    /** Runs a task later, on another thread. */
    public interface Timer {
        void after(long delayMs, Runnable task);
    }

    private final Timer timer;
    private final AtomicInteger count = new AtomicInteger();
    private final Map<ServiceName, Topic> topics = new ConcurrentHashMap<>();

    public Subscriptions(Timer timer) {
        this.timer = timer;
    }

    /** Subscribe before reading the registry, and no change is missed. Only a subscriber with a client is listed. */
    public void subscribe(ServiceName service, Subscriber subscriber, @Nullable Client client) {
        topics.compute(service, (name, known) -> {
            Topic topic = known != null ? known : new Topic();
            if (topic.subscribers.put(subscriber, Optional.ofNullable(client)) == null && client != null)
                count.incrementAndGet();
            return topic;
        });
    }

    public void subscribe(ServiceName service, Subscriber subscriber) {
        subscribe(service, subscriber, null);
    }

    public void unsubscribe(ServiceName service, Subscriber subscriber) {
        topics.computeIfPresent(service, (name, topic) -> {
            Optional<Client> client = topic.subscribers.remove(subscriber);
            if (client != null && client.isPresent()) count.decrementAndGet();
            return topic.subscribers.isEmpty() ? null : topic;
        });
    }

    /** How many subscriptions of clients this node serves. Takes constant time. */
    public int count() {
        return count.get();
    }

    /** A live view of the services that have a subscriber at this node. */
    public Set<ServiceName> services() {
        return Collections.unmodifiableSet(topics.keySet());
    }

    /** Those that subscribe to the service at this node, each once. */
    public List<Client> clients(ServiceName service) {
        Topic topic = topics.get(service);
        if (topic == null) return List.of();
        return topic.subscribers.values().stream()
                .flatMap(Optional::stream)
                .distinct()
                .toList();
    }

    @Override
    public void changed(ServiceName service, int instanceCount) {
        Topic topic = topics.get(service);
        if (topic != null) topic.changed(instanceCount);
    }

    private final class Topic {
        final Map<Subscriber, Optional<Client>> subscribers = new ConcurrentHashMap<>(1);
        private int instanceCount;
        private boolean merging;
        private boolean untold;

        synchronized void changed(int instances) {
            instanceCount = instances;
            untold = true;
            if (!merging) tell();
        }

        private synchronized void tell() {
            merging = untold;
            if (!untold) return;
            untold = false;
            subscribers.keySet().forEach(Subscriber::changed);
            long workMs = (long) instanceCount * subscribers.size() / PUSHED_INSTANCES_PER_MS;
            timer.after(Math.max(MIN_MERGE_MS, Math.min(workMs, MAX_MERGE_MS)), this::tell);
        }
    }
}
