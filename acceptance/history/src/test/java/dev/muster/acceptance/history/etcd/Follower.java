package dev.muster.acceptance.history.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.etcd.api.Event;
import dev.muster.etcd.api.WatchResponse;
import java.util.ArrayList;
import java.util.List;

/** Watches all keys on one node, and resumes after its last event whenever the stream breaks, as clients do. */
final class Follower {
    private static final int POLL_MS = 200;

    private final Grpc grpc;
    private final List<Event> events = new ArrayList<>();
    private volatile long last;
    private Duplex<WatchResponse> stream;
    private int taken;

    Follower(Grpc grpc, long after) {
        this.grpc = grpc;
        this.last = after;
    }

    /** One thread. */
    void poll() throws InterruptedException {
        if (stream == null) {
            stream = grpc.watch().read().send(Grpc.watchAllFrom(last + 1));
            taken = 0;
        }
        Thread.sleep(POLL_MS);
        boolean open = stream.isOpen();
        List<WatchResponse> replies = stream.replies();
        for (; taken < replies.size(); taken++) {
            assertThat(replies.get(taken).getCanceled())
                    .as("a cancel, though nothing that it needs is compacted: %s", replies.get(taken))
                    .isFalse();
            for (Event event : replies.get(taken).getEventsList()) {
                events.add(event);
                last = event.getKv().getModRevision();
            }
        }
        if (!open) stream = null;
    }

    long revision() {
        return last;
    }

    /** Once the polling has ended. */
    List<Event> eventsUpTo(long end) {
        return events.stream()
                .filter(event -> event.getKv().getModRevision() <= end)
                .toList();
    }
}
