package dev.muster.acceptance.etcd;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.etcd.Duplex;
import dev.muster.acceptance.history.etcd.Grpc;
import dev.muster.etcd.api.Event;
import dev.muster.etcd.api.WatchResponse;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Ways in which watchers have silently lost events. */
class WatchFaultsIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void aDeletionAtTheCompactedRevisionArrivesAlsoAfterARestart() throws IOException {
        Server server = Server.muster(sandbox)
                .flags("--set", "muster.log.snapshot-bytes=16k")
                .start();
        long deleted;
        try (Grpc grpc = server.connect()) {
            grpc.put("key", "x");
            deleted = grpc.delete("key");
            grpc.compact(deleted);
            awaitDeletion(grpc, deleted);
            // Enough for a snapshot, so that the restart does not merely repeat the log.
            fill(grpc, 50);
        }
        server.kill();
        try (Grpc grpc = server.start().connect()) {
            awaitDeletion(grpc, deleted);
        }
    }

    @Test
    void aSlowReaderOfManyWatchesMeetsNoGapWhenTheHistoryIsCompacted() throws IOException {
        int count = 200;
        Server server = Server.muster(sandbox).start();
        try (Grpc reader = server.connect();
                Grpc writer = server.connect()) {
            Duplex<WatchResponse> stream = reader.watch();
            for (int i = 0; i < count; i++) stream.send(Grpc.watchAllFrom(2));
            long compacted = fill(writer, 100);
            writer.compact(compacted);
            long last = fill(writer, 5);
            stream.read();
            for (int id = 0; id < count; id++) awaitAllOrCancel(stream, id, last, compacted);
        }
    }

    @Test
    void aWatcherOnANodeThatCatchesUpBySnapshotMeetsNoGap() throws IOException {
        int port = sandbox.freePort();
        try (Cluster cluster = Server.cluster(sandbox, port)) {
            Node leader = cluster.leader();
            Node follower = cluster.except(leader).get(0);
            try (var reader = new Grpc(follower.host(), port);
                    var writer = new Grpc(leader.host(), port)) {
                Duplex<WatchResponse> stream = reader.watch().read().send(Grpc.watchAllFrom(2));
                for (boolean compact : List.of(false, true)) {
                    awaitAllOrCancel(stream, 0, fill(writer, 1), 0);
                    cluster.partition(follower);
                    long compacted = compact ? fill(writer, 50) : 0;
                    if (compact) writer.compact(compacted);
                    long last = fill(writer, 200);
                    cluster.heal();
                    awaitAllOrCancel(stream, 0, last, compacted);
                }
            }
        }
    }

    private static void awaitDeletion(Grpc grpc, long revision) {
        Duplex<WatchResponse> stream = grpc.watch().read().send(Grpc.watchAllFrom(revision));
        eventually(() -> assertThat(stream.replies().stream().flatMap(reply -> reply.getEventsList().stream()))
                .first()
                .matches(event -> event.getType() == Event.EventType.DELETE
                        && event.getKv().getModRevision() == revision));
    }

    /** Every revision from 2 to {@code last}, or the first of them and then a cancel that names the compaction. */
    private static void awaitAllOrCancel(Duplex<WatchResponse> stream, long id, long last, long compacted) {
        eventually(() -> {
            List<WatchResponse> replies = stream.replies().stream()
                    .filter(reply -> reply.getWatchId() == id)
                    .toList();
            List<Long> seen = replies.stream()
                    .flatMap(reply -> reply.getEventsList().stream())
                    .map(event -> event.getKv().getModRevision())
                    .toList();
            WatchResponse latest = replies.get(replies.size() - 1);
            if (latest.getCanceled())
                assertThat(latest.getCompactRevision()).isPositive().isEqualTo(compacted);
            long end = latest.getCanceled() ? seen.size() + 1 : last;
            assertThat(seen).isEqualTo(LongStream.rangeClosed(2, end).boxed().toList());
        });
    }

    /** Returns the last revision. */
    private static long fill(Grpc grpc, int puts) {
        long revision = 0;
        for (int i = 0; i < puts; i++) revision = grpc.put("filler-" + i % 10, "x".repeat(2000));
        return revision;
    }
}
