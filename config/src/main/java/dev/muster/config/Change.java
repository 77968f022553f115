package dev.muster.config;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * An entry in a config's history, which its gray variants share.
 *
 * @param id rises with each change in the store
 * @param config the version that was created, or the one that was replaced or deleted
 */
public record Change(long id, Kind kind, Config config, Author author, long timeMs) {
    public enum Kind {
        CREATE,
        UPDATE,
        DELETE;

        public static Kind of(@Nullable Config old, @Nullable Config next) {
            return old == null ? CREATE : next == null ? DELETE : UPDATE;
        }
    }

    /** What recognises a change in another store, where it has another id and its time is cut to whole seconds. */
    public record Mark(Kind kind, String md5, String grayName, long second) {}

    /** The entry for replacing {@code old} by {@code next}, of which one may be absent. */
    public static Change of(long id, @Nullable Config old, @Nullable Config next, Author author, long timeMs) {
        return new Change(id, Kind.of(old, next), requireNonNull(old != null ? old : next), author, timeMs);
    }

    public Mark mark() {
        return new Mark(kind, config.md5(), config.grayName(), Math.floorDiv(timeMs, 1000));
    }
}
