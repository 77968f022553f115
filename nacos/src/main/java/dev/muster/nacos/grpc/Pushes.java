package dev.muster.nacos.grpc;

import dev.muster.nacos.wire.PushCounts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;

/**
 * Sends one client its pushes until each is acknowledged. A topic has at most one push in flight, and changes behind it
 * become one more push, written when it is sent. So a slow client costs a flag for each topic, not a queue.
 */
final class Pushes {
    private static final long FIRST_RETRY_MS = 3_000;
    private static final long LAST_RETRY_MS = 48_000;

    /** Where pushes go. */
    interface Stream {
        void send(Message message);

        /** Whether earlier messages have yet to leave, in which case repeating them would only pile up. */
        boolean isBacklogged();
    }

    /** Something that the client watches. */
    final class Topic {
        private final LongFunction<Message> render;
        private final Runnable onAcknowledged;
        private long inFlightId;
        private long retryAtMs;
        private long patienceMs;
        private boolean stale;
        private boolean cancelled;

        private Topic(LongFunction<Message> render, Runnable onAcknowledged) {
            this.onAcknowledged = onAcknowledged;
            this.render = render;
        }

        void changed() {
            if (cancelled) return;
            stale = inFlightId != 0;
            if (stale) return;
            inFlightId = nextId();
            inFlight.put(inFlightId, this);
            counts.sent().increment();
            send(FIRST_RETRY_MS);
        }

        void cancel() {
            cancelled = true;
            inFlight.remove(inFlightId);
        }

        private void send(long patience) {
            patienceMs = patience;
            retryAtMs = clockMs.getAsLong() + patience;
            stream.send(render.apply(inFlightId));
        }
    }

    private final Stream stream;
    private final LongSupplier clockMs;
    private final PushCounts counts;
    private final Map<Long, Topic> inFlight = new HashMap<>();
    private long lastId;

    Pushes(Stream stream, LongSupplier clockMs, PushCounts counts) {
        this.counts = counts;
        this.stream = stream;
        this.clockMs = clockMs;
    }

    /** @param render writes the current state as a push with the given request id */
    Topic topic(LongFunction<Message> render) {
        return topic(render, () -> {});
    }

    /** For a series of pushes, of which {@code onAcknowledged} may start the next. */
    Topic topic(LongFunction<Message> render, Runnable onAcknowledged) {
        return new Topic(render, onAcknowledged);
    }

    long nextId() {
        return ++lastId;
    }

    void acknowledged(long id) {
        Topic topic = inFlight.remove(id);
        if (topic == null) return;
        topic.inFlightId = 0;
        counts.acknowledged().increment();
        if (topic.stale) topic.changed();
        topic.onAcknowledged.run();
    }

    /** A repeat keeps its id, so that the late answer of a slow client still counts. */
    void retryOverdue() {
        if (inFlight.isEmpty() || stream.isBacklogged()) return;
        long now = clockMs.getAsLong();
        for (Topic topic : List.copyOf(inFlight.values())) {
            if (topic.retryAtMs <= now) {
                counts.repeated().increment();
                topic.send(Math.min(2 * topic.patienceMs, LAST_RETRY_MS));
            }
        }
    }
}
