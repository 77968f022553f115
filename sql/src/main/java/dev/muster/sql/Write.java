package dev.muster.sql;

import dev.muster.config.ConfigKey;
import dev.muster.sql.tables.Edit;
import dev.muster.sql.tables.Part;
import java.util.List;
import java.util.Set;

/**
 * Something that is done whole or not at all. The action may be run again, in a new transaction.
 *
 * @param keys those that it reads or writes
 * @param parts which of their versions; none if it writes namespaces, capacities or accounts
 * @param bytes about how much content it carries
 */
record Write<T>(List<ConfigKey> keys, Set<Part> parts, long bytes, Edit.Action<T> action) {
    static <T> Write<T> ofTables(Edit.Action<T> action) {
        return new Write<>(List.of(), Set.of(), 0, action);
    }

    boolean isOfTables() {
        return parts.isEmpty();
    }
}
