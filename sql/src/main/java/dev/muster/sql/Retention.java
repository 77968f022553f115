package dev.muster.sql;

import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigKey;
import dev.muster.sql.jdbc.Sql;
import dev.muster.sql.jdbc.Trouble;
import dev.muster.sql.tables.Database;
import dev.muster.sql.tables.HistoryTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes old history, going through it from the newest entry a page at a time. Several nodes may do so at once. */
final class Retention {
    private static final Logger logger = LoggerFactory.getLogger(Retention.class);
    private static final int KEPT_CHANGES = 10;
    private static final int ROWS_A_DELETE = 500;
    private static final long ROUND_NANOS = TimeUnit.HOURS.toNanos(6);

    private final long ageSeconds;
    private Map<ConfigKey, Integer> newer = new HashMap<>();
    private long before = Long.MAX_VALUE;
    private long dueNanos = System.nanoTime();

    Retention(Duration age) {
        ageSeconds = age.toSeconds();
    }

    /** Blocks for one page at most. {@code served} must be current, since it says which configs exist. */
    void step(Database database, ConfigIndex served) {
        if (System.nanoTime() - dueNanos < 0) return;
        try {
            if (database.link().runPatiently(sql -> prune(sql, database.tables().history(), served))) return;
        } catch (SQLException e) {
            logger.warn("Old history could not be deleted: {}", Trouble.describe(e));
        }
        newer = new HashMap<>();
        before = Long.MAX_VALUE;
        dueNanos = System.nanoTime() + ROUND_NANOS;
    }

    /** Returns whether there is more. The database's clock dated the rows, so it also says when they are old. */
    private boolean prune(Sql sql, HistoryTable history, ConfigIndex served) throws SQLException {
        long cutoff = sql.number("SELECT " + sql.dialect().nowInSeconds(), List.of()) - ageSeconds;
        if (!history.reachesBackTo(sql, cutoff * 1000)) return false;
        List<HistoryTable.Entry> page = history.before(sql, before);
        List<Long> expired = new ArrayList<>();
        for (HistoryTable.Entry entry : page) {
            boolean kept = !entry.mirror()
                    && !served.versions(entry.key()).isEmpty()
                    && newer.merge(entry.key(), 1, Integer::sum) <= KEPT_CHANGES;
            if (!kept && entry.mark().second() < cutoff) expired.add(entry.id());
            before = entry.id();
        }
        for (List<Long> ids : Sql.chunks(expired, ROWS_A_DELETE)) history.delete(sql, ids);
        return page.size() == HistoryTable.ROWS_A_SCAN;
    }
}
