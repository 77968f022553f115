package dev.muster.sql;

import dev.muster.config.Change;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigKey;
import dev.muster.config.Dossier;
import dev.muster.config.Item;
import dev.muster.sql.jdbc.Sql;
import dev.muster.sql.tables.Database;
import dev.muster.sql.tables.HistoryTable;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Hands over what is served, each key with its history. Only ids and a few keys' history are in memory at once. */
record Dump(Database database, ConfigIndex index, Consumer<Item> sink) {
    private static final int CHANGES_A_QUERY = 100;

    void run() throws SQLException {
        index.namespaces().values().forEach(sink);
        index.capacities().values().forEach(sink);
        Map<ConfigKey, Deque<Long>> waiting = new TreeMap<>();
        int changes = 0;
        for (Map.Entry<ConfigKey, Deque<Long>> key : historyIds().entrySet()) {
            waiting.put(key.getKey(), key.getValue());
            changes += Math.max(1, key.getValue().size());
            if (changes < CHANGES_A_QUERY) continue;
            handOver(waiting);
            waiting.clear();
            changes = 0;
        }
        handOver(waiting);
    }

    /** Oldest first, for every key that has a version or a history. */
    private Map<ConfigKey, Deque<Long>> historyIds() throws SQLException {
        Map<ConfigKey, Deque<Long>> ids = new TreeMap<>();
        for (ConfigKey key : index.keys()) ids.put(key, new ArrayDeque<>(1));
        return database.link().runPatiently(sql -> {
            long before = Long.MAX_VALUE;
            List<HistoryTable.Entry> page;
            do {
                page = database.tables().history().before(sql, before);
                for (HistoryTable.Entry entry : page) {
                    if (!entry.mirror())
                        ids.computeIfAbsent(entry.key(), key -> new ArrayDeque<>(1))
                                .addFirst(entry.id());
                    before = entry.id();
                }
            } while (page.size() == HistoryTable.ROWS_A_SCAN);
            return ids;
        });
    }

    private void handOver(Map<ConfigKey, Deque<Long>> keys) throws SQLException {
        Map<Long, Change> changes = new HashMap<>();
        for (List<Long> ids :
                Sql.chunks(keys.values().stream().flatMap(Deque::stream).toList(), CHANGES_A_QUERY)) {
            for (Change change : database.link()
                    .runPatiently(sql -> database.tables().history().changes(sql, ids))) {
                changes.put(change.id(), change);
            }
        }
        keys.forEach((key, ids) -> sink.accept(new Dossier(
                index.versions(key),
                ids.stream().map(changes::get).filter(Objects::nonNull).toList())));
    }
}
