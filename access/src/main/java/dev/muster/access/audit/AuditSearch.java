package dev.muster.access.audit;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.ByteString;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.Questions;
import dev.muster.consensus.WriteFailedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Collectors;

/** Searches the audit trails of all nodes as one. Any thread; never blocks. */
public final class AuditSearch implements AutoCloseable {
    private static final String TOPIC = "audit";
    private static final int MAX_WAITING = 16;

    /** An entry, and the node that holds it. */
    public record Found(NodeAddress node, AuditEntry entry) {}

    /**
     * One page, newest first.
     *
     * @param more whether there are older entries than its last
     * @param missing the nodes whose entries are not in it, and why
     */
    public record Result(List<Found> entries, boolean more, Map<NodeAddress, String> missing) {}

    private final AuditTrail trail;
    private final Questions questions;
    private final ThreadPoolExecutor reader = new ThreadPoolExecutor(
            0,
            1,
            10,
            SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING),
            task -> new Thread(task, "muster-audit-search"),
            (task, pool) -> {
                throw new WriteFailedException("too many searches of the audit trail are waiting; try again soon");
            });

    public AuditSearch(AuditTrail trail, Questions questions) {
        this.trail = trail;
        this.questions = questions;
        questions.serve(TOPIC, question -> CompletableFuture.supplyAsync(() -> answer(question), reader));
    }

    public CompletableFuture<Result> search(AuditQuery query) {
        return questions.askAll(TOPIC, query.encode()).thenApply(answers -> merge(answers, query.limit()));
    }

    /** One more than the limit, which shows whether there are more. */
    private ByteString answer(ByteString question) {
        AuditQuery query = AuditQuery.decode(question);
        try {
            return ByteString.copyFromUtf8(trail.search(query, query.limit() + 1).stream()
                    .map(entry -> entry.toJson().encode())
                    .collect(Collectors.joining("\n")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Result merge(Questions.Answers answers, int limit) {
        List<Found> all = new ArrayList<>();
        answers.given()
                .forEach((node, lines) -> lines.toStringUtf8()
                        .lines()
                        .map(AuditEntry::parse)
                        .filter(Objects::nonNull)
                        .forEach(entry -> all.add(new Found(node, entry))));
        all.sort(Comparator.<Found>comparingLong(found -> found.entry.id()).reversed());
        // Nodes can give the same id, and the next page begins below it.
        int end = Math.min(limit, all.size());
        while (end < all.size()
                && all.get(end).entry.id() == all.get(end - 1).entry.id()) end++;
        return new Result(all.subList(0, end), end < all.size(), answers.missing());
    }

    @Override
    public void close() {
        reader.shutdown();
    }
}
