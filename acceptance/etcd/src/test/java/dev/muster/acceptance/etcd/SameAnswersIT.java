package dev.muster.acceptance.etcd;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.etcd.Grpc;
import dev.muster.etcd.api.CompactionRequest;
import dev.muster.etcd.api.Nothing;
import dev.muster.etcd.api.WatchCancelRequest;
import dev.muster.etcd.api.WatchRequest;
import dev.muster.etcd.api.WatchResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Sends Muster and Debian's etcd the same random requests, over gRPC and the JSON gateway, and requires the same replies
 * and watch streams. {@code -Dmuster.seed} and {@code -Dmuster.requests} make another or a longer run.
 */
class SameAnswersIT {
    private static final long SEED = Long.getLong("muster.seed", 1);
    private static final int REQUESTS = Integer.getInteger("muster.requests", 1800);
    private static final int REQUESTS_PER_COMPACTION = 150;
    private static final int DIFFERENCES_SHOWN = 8;

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private final Random random = new Random(SEED);
    private final RandomRequests requests = new RandomRequests(random);
    private final List<String> differences = new ArrayList<>();
    private final Set<String> errors = new HashSet<>();

    @Test
    void repliesAndWatchStreamsAreEqual() throws IOException {
        try (var etcd = new Twin(Server.etcd(sandbox).start());
                var muster = new Twin(Server.muster(sandbox).start())) {
            List<Twin> both = List.of(etcd, muster);
            create(both, Grpc.watchAllFrom(0));
            for (int i = 1; i <= REQUESTS && differences.size() < DIFFERENCES_SHOWN; i++) {
                send(etcd, muster, requests.next());
                if (random.nextInt(40) == 0) create(both, requests.watch());
                if (i % REQUESTS_PER_COMPACTION != 0) continue;
                settle(etcd, muster);
                cancelSome(both);
                RandomRequests.Request compaction = requests.compaction();
                if (send(etcd, muster, compaction).has("header"))
                    requests.sawCompaction(((CompactionRequest) compaction.message()).getRevision());
            }
            settle(etcd, muster);
            assertThat(errors).as("kinds of refusal that were compared").hasSizeGreaterThanOrEqualTo(10);
            assertThat(muster.told().values())
                    .filteredOn(lines -> lines.size() > 5)
                    .hasSizeGreaterThan(10);
        }
    }

    private JsonNode send(Twin etcd, Twin muster, RandomRequests.Request request) {
        boolean overJson = random.nextInt(8) == 0;
        JsonNode expected = etcd.call(request, overJson);
        JsonNode actual = muster.call(request, overJson);
        if (!actual.equals(expected)) {
            differences.add("%n%s %.2000s%n  etcd:   %s%n  Muster: %s"
                    .formatted(
                            overJson ? request.path() : request.method(),
                            Twin.print(request.message()),
                            expected,
                            actual));
        }
        if (expected.has("error")) errors.add(expected.path("error").asText());
        requests.sawRevision(expected.path("header").path("revision").asLong());
        return expected;
    }

    private static void create(List<Twin> both, WatchRequest request) {
        for (Twin twin : both) {
            Supplier<Long> created = () -> twin.watches.replies().stream()
                    .filter(WatchResponse::getCreated)
                    .count();
            long before = created.get();
            twin.watches.send(request);
            eventually(() -> assertThat(created.get()).isGreaterThan(before));
        }
    }

    private void cancelSome(List<Twin> both) {
        both.get(0).told().forEach((id, lines) -> {
            if (id <= 0 || lines.get(lines.size() - 1).startsWith("canceled") || random.nextInt(3) != 0) return;
            WatchRequest cancel = WatchRequest.newBuilder()
                    .setCancelRequest(WatchCancelRequest.newBuilder().setWatchId(id))
                    .build();
            both.forEach(twin -> twin.watches.send(cancel));
            for (Twin twin : both)
                eventually(
                        () -> assertThat(twin.told().get(id)).last().asString().startsWith("canceled"));
        });
    }

    /**
     * Waits until every watch has been told everything, since a compaction cancels those that lag. Only Muster is asked
     * for progress, because etcd 3.4.23 answers before it has sent the events.
     */
    private void settle(Twin etcd, Twin muster) {
        assertThat(differences).as("with seed %d", SEED).isEmpty();
        for (int i = 0; i < 2; i++) requests.sawRevision(Math.max(etcd.grpc.put("a", "x"), muster.grpc.put("a", "x")));
        int before = muster.watches.replies().size();
        muster.watches.send(WatchRequest.newBuilder()
                .setProgressRequest(Nothing.getDefaultInstance())
                .build());
        eventually(
                () -> assertThat(muster.watches.replies().stream().skip(before)).anyMatch(Twin::isProgress));
        Map<Long, List<String>> told = muster.told();
        eventually(() ->
                told.forEach((id, lines) -> assertThat(etcd.told().get(id)).hasSizeGreaterThanOrEqualTo(lines.size())));
        Map<Long, List<String>> expected = etcd.told();
        assertThat(told.keySet()).isEqualTo(expected.keySet());
        told.forEach((id, lines) ->
                assertThat(lines).as("watch %d with seed %d", id, SEED).containsExactlyElementsOf(expected.get(id)));
    }
}
