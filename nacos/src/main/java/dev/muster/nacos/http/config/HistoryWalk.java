package dev.muster.nacos.http.config;

import dev.muster.config.Change;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigStore;
import dev.muster.nacos.wire.Fault;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** Follows the formal version, or one variant, through the history that all the versions of a config share. */
final class HistoryWalk {
    private static final int PAGE = 50;
    private static final int MAX_CHANGES = 10_000;

    private final ConfigStore store;
    private final ConfigKey key;
    private final String grayName;

    HistoryWalk(ConfigStore store, ConfigKey key, String grayName) {
        this.store = store;
        this.key = key;
        this.grayName = grayName;
    }

    CompletableFuture<Optional<Change>> latest() {
        return walk(0, Optional.empty(), this::isOurs, true);
    }

    /** What was served after the change: what the next change replaced, or else what is served now. */
    CompletableFuture<Optional<Config>> resultOf(Change change) {
        if (change.kind() != Change.Kind.UPDATE) {
            return CompletableFuture.completedFuture(
                    change.kind() == Change.Kind.CREATE ? Optional.of(change.config()) : Optional.empty());
        }
        // Read first: a write after this moment leaves an entry that the walk meets.
        Optional<Config> current =
                Optional.ofNullable(store.index().versions(key).named(grayName));
        return walk(0, Optional.empty(), one -> one.id() <= change.id(), false)
                .thenApply(next -> next.map(Change::config).or(() -> current));
    }

    /** Goes back to the first change that is the {@code end}, and gives the last of ours that it met. */
    private CompletableFuture<Optional<Change>> walk(
            int skip, Optional<Change> met, Predicate<Change> end, boolean endCounts) {
        if (skip >= MAX_CHANGES) throw Fault.INVALID.because("that is more than " + MAX_CHANGES + " changes back");
        return store.history(key, skip, PAGE).thenCompose(page -> {
            Optional<Change> last = met;
            for (Change change : page.changes()) {
                if (end.test(change)) return CompletableFuture.completedFuture(endCounts ? Optional.of(change) : last);
                if (isOurs(change)) last = Optional.of(change);
            }
            return page.changes().size() < PAGE
                    ? CompletableFuture.completedFuture(last)
                    : walk(skip + PAGE, last, end, endCounts);
        });
    }

    private boolean isOurs(Change change) {
        return change.config().grayName().equals(grayName);
    }
}
