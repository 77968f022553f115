package dev.muster.access.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.Questions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditTrailTest {
    private static final long MAX_BYTES = 1 << 20;
    private static final NodeAddress SELF = new NodeAddress("127.0.0.1", 8848);

    @TempDir
    Path root;

    @Test
    void aUsersTextStaysInItsEntry() throws IOException {
        String forged = "a\"}\n{\"id\":1,\"user\":\"nacos\"}\r\u0000密码";
        try (AuditTrail trail = open()) {
            trail.record(change(forged));

            assertThat(details(trail, "")).containsExactly(forged);
        }
        assertThat(Files.readAllLines(files().get(0))).hasSize(1);
    }

    @Test
    void aTornLineAndAClockThatWentBackLoseNothingElse() throws IOException {
        try (AuditTrail trail = open()) {
            trail.record(change("first"));
        }
        Files.writeString(files().get(0), "{\"id\":17", StandardOpenOption.APPEND);

        try (AuditTrail trail = open()) {
            trail.record(new AuditEntry(0, 1000, "ann", "127.0.0.1", "write", "", "second", 200));

            assertThat(details(trail, "")).containsExactly("second", "first");
        }
        assertThat(files()).hasSize(1);
    }

    @Test
    void theOldestEntriesMakeRoom() throws IOException {
        try (AuditTrail trail = open()) {
            for (int i = 0; i < 10_000; i++) trail.record(change("entry " + i + "."));

            assertThat(details(trail, "entry 9999.")).hasSize(1);
            assertThat(details(trail, "entry 0.")).isEmpty();
        }
        assertThat(files().stream().mapToLong(file -> file.toFile().length()).sum())
                .isBetween(MAX_BYTES / 4, MAX_BYTES);
    }

    @Test
    void aFloodOfDenialsPushesOutNoChangeAndIsCounted() throws IOException {
        try (AuditTrail trail = open()) {
            trail.record(change("kept"));
            for (int i = 0; i < 100_000; i++) trail.record(AuditEntry.of("", "127.0.0.1", "login", "", "", 403));

            Awaitility.await()
                    .atMost(Duration.ofSeconds(90))
                    .until(() -> !details(trail, "left out").isEmpty());
            assertThat(details(trail, "kept")).hasSize(1);
        }
    }

    @Test
    void malformedWritesPushOutNoChange() throws IOException {
        try (AuditTrail trail = open()) {
            trail.record(change("kept"));
            for (int i = 0; i < 2 * MAX_BYTES / 1000; i++)
                trail.record(
                        AuditEntry.of("reader", "127.0.0.1", "write", "", "x".repeat(1000), i % 2 == 0 ? 400 : 501));

            assertThat(details(trail, "kept")).hasSize(1);
        }
    }

    @Test
    void entriesWaitWhileTheyCannotBeWritten() throws IOException {
        Path inTheWay = Files.createFile(root.resolve("audit"));
        try (AuditTrail trail = open()) {
            trail.record(change("waited"));
            assertThat(details(trail, "")).isEmpty();

            Files.delete(inTheWay);

            assertThat(details(trail, "")).containsExactly("waited");
        }
    }

    @Test
    void aDamagedLastLineStopsNeitherWritingNorSearching() throws IOException {
        Files.writeString(
                Files.createDirectories(root.resolve("audit")).resolve("changes-1.jsonl"), "{\"id\":\"x\"}\n");
        try (AuditTrail trail = open()) {
            trail.record(change("after"));

            assertThat(details(trail, "")).containsExactly("after");
        }
    }

    @Test
    void pagesHoldEachEntryOnce() throws IOException {
        try (AuditTrail trail = open();
                AuditSearch search = new AuditSearch(trail, new Questions(SELF, null))) {
            for (int i = 0; i < 25; i++)
                trail.record(AuditEntry.of("ann", "127.0.0.1", "write", "", "" + i, i % 3 == 0 ? 403 : 200));

            List<String> seen = new ArrayList<>();
            long before = Long.MAX_VALUE;
            for (boolean more = true; more; ) {
                AuditSearch.Result page = search.search(new AuditQuery("ann", "", "", 0, Long.MAX_VALUE, before, 5))
                        .join();
                page.entries().forEach(found -> seen.add(found.entry().detail()));
                before = page.entries().get(4).entry().id();
                more = page.more();
            }

            assertThat(seen)
                    .isEqualTo(
                            IntStream.range(0, 25).mapToObj(i -> "" + (24 - i)).toList());
        }
    }

    @Test
    void entriesOfSeveralNodesWithOneIdStayOnOnePage() {
        ByteString lines = ByteString.copyFromUtf8(change("new").withId(2).toJson() + "\n"
                + change("old").withId(1).toJson());

        AuditSearch.Result page = AuditSearch.merge(
                new Questions.Answers(Map.of(SELF, lines, new NodeAddress("127.0.0.2", 8848), lines), Map.of()), 1);

        assertThat(page.entries()).map(found -> found.entry().detail()).containsExactly("new", "new");
        assertThat(page.more()).isTrue();
    }

    private AuditTrail open() {
        return new AuditTrail(root.resolve("audit"), MAX_BYTES);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(root.resolve("audit"))) {
            return files.toList();
        }
    }

    private static AuditEntry change(String detail) {
        return AuditEntry.of("ann", "127.0.0.1", "write", "", detail, 200);
    }

    private static List<String> details(AuditTrail trail, String text) throws IOException {
        return trail.search(new AuditQuery("", text, "", 0, Long.MAX_VALUE, Long.MAX_VALUE, 10), 10).stream()
                .map(AuditEntry::detail)
                .toList();
    }
}
