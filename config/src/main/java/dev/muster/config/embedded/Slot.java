package dev.muster.config.embedded;

import dev.muster.config.Change;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * All that is stored under one key. Immutable.
 *
 * @param current absent after a deletion
 * @param kept the latest changes, oldest first, which stay for as long as the config exists
 * @param spare the changes before those, by id, which go with age or when room is short
 */
record Slot(ConfigKey key, @Nullable Config current, List<Change> kept, TreePMap<Long, Change> spare) {
    /** About what the objects around one version take. Replicas refuse writes by it: do not change it. */
    private static final int VERSION_OVERHEAD_BYTES = 400;

    static Slot empty(ConfigKey key) {
        ConfigKey shared = new ConfigKey(key.namespace().intern(), key.group().intern(), key.dataId());
        return new Slot(shared, null, List.of(), TreePMap.empty());
    }

    static long bytes(Config version) {
        return (long) version.content().size() + version.attributes().length() + VERSION_OVERHEAD_BYTES;
    }

    long currentBytes() {
        return current == null ? 0 : bytes(current);
    }

    long keptBytes() {
        long total = 0;
        for (Change change : kept) total += keptBytes(change);
        return total;
    }

    /** A creation shares its version with what follows it, so it is free. */
    static long keptBytes(Change change) {
        return change.kind() == Change.Kind.CREATE ? 0 : bytes(change.config());
    }

    boolean isEmpty() {
        return current == null && spare.isEmpty();
    }

    Stream<Change> newestFirst() {
        return Stream.concat(
                IntStream.range(0, kept.size()).mapToObj(i -> kept.get(kept.size() - 1 - i)),
                spare.descendingMap().values().stream());
    }

    int changeCount() {
        return kept.size() + spare.size();
    }

    Optional<Change> change(long id) {
        return kept.stream().filter(change -> change.id() == id).findAny().or(() -> Optional.ofNullable(spare.get(id)));
    }
}
