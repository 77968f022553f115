package dev.muster.sql;

import dev.muster.sql.jdbc.Endpoint;
import dev.muster.sql.tables.Tables;
import java.time.Duration;
import java.util.List;

/**
 * Which database to use, and how.
 *
 * @param endpoints one database's servers, of which the first that can be written is used
 * @param compareInterval lower finds edits by hand sooner; each comparison has the database read every row
 * @param historyAge after this a change is deleted, unless it is among its config's latest
 */
public record DatabaseOptions(
        List<Endpoint> endpoints, Duration compareInterval, Duration historyAge, Tables.Compatibility compatibility) {
    public DatabaseOptions {
        endpoints = List.copyOf(endpoints);
    }
}
