package dev.muster.config.embedded;

import dev.muster.config.Change;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.pcollections.TreePMap;

/**
 * The history of one key. Immutable.
 *
 * @param kept the latest changes, oldest first, which stay for as long as the config exists
 * @param spare the changes before those, by id, which go with age or when room is short
 */
record Slot(ConfigKey key, List<Change> kept, TreePMap<Long, Change> spare) {
    static Slot empty(ConfigKey key) {
        ConfigKey shared = new ConfigKey(key.namespace().intern(), key.group().intern(), key.dataId());
        return new Slot(shared, List.of(), TreePMap.empty());
    }

    long keptBytes() {
        long total = 0;
        for (Change change : kept) total += keptBytes(change);
        return total;
    }

    /** A creation shares its version with what follows it, so it is free. */
    static long keptBytes(Change change) {
        return change.kind() == Change.Kind.CREATE ? 0 : Config.bytes(change.config());
    }

    boolean isEmpty() {
        return kept.isEmpty() && spare.isEmpty();
    }

    Stream<Change> newestFirst() {
        return Stream.concat(
                IntStream.range(0, kept.size()).mapToObj(i -> kept.get(kept.size() - 1 - i)),
                spare.descendingMap().values().stream());
    }

    Stream<Change> oldestFirst() {
        return Stream.concat(spare.values().stream(), kept.stream());
    }

    Set<Change.Mark> marks() {
        return oldestFirst().map(Change::mark).collect(Collectors.toSet());
    }

    int changeCount() {
        return kept.size() + spare.size();
    }

    Optional<Change> change(long id) {
        return kept.stream().filter(change -> change.id() == id).findAny().or(() -> Optional.ofNullable(spare.get(id)));
    }
}
