package dev.muster.sql.copy;

import dev.muster.config.ConfigKey;
import dev.muster.sql.jdbc.Sql;
import dev.muster.sql.tables.Database;
import dev.muster.sql.tables.Part;
import dev.muster.sql.tables.Tables;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Compares a checksum of every row with what is served, which finds what no notice and no history tells of. It only names
 * suspects to the reader, a few at a time, so it needs no snapshot and holds up no notice.
 */
public final class Comparison {
    private final Reader reader;
    private final Mirror mirror;
    private final long intervalNanos;
    private volatile long endedAtNanos;
    private volatile boolean ended;

    public Comparison(Reader reader, Mirror mirror, Duration interval) {
        this.reader = reader;
        this.mirror = mirror;
        intervalNanos = interval.toNanos();
    }

    /** Whether everything has been read from this database, and followed since. */
    public boolean covers(Database database) {
        Reader.Stretch stretch = reader.stretch();
        return stretch != null && stretch.database == database && stretch.compared;
    }

    /** -1 if there has been none. */
    public long msSince() {
        return ended ? TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - endedAtNanos) : -1;
    }

    public boolean isDue(Database database) {
        return !covers(database) || System.nanoTime() - endedAtNanos >= intervalNanos;
    }

    /** Blocks, and returns whether all that the database held when it began is served. A failure breaks the link. */
    public synchronized boolean run(Database database) {
        if (!reader.read(Notice.CHECK).join()) return false;
        Reader.Stretch stretch = reader.stretch();
        if (stretch == null || stretch.database != database) return false;
        try {
            if (stretch.compared) database.lookAgain();
            for (Part part : Part.values()) if (!compare(database, part)) return false;
        } catch (SQLException e) {
            reader.failed(database, e);
            return false;
        }
        endedAtNanos = System.nanoTime();
        ended = true;
        stretch.compared = true;
        return reader.read(Notice.CHECK).join();
    }

    private boolean compare(Database database, Part part) throws SQLException {
        List<ConfigKey> suspects = mirror.differing(
                part, database.link().runPatiently(sql -> database.tables().checksums(sql, part)));
        for (List<ConfigKey> keys : Sql.chunks(suspects, Tables.KEYS_A_QUERY)) {
            Notice notice =
                    part == Part.FORMAL ? new Notice(keys, List.of(), false) : new Notice(List.of(), keys, false);
            if (!reader.read(notice).join()) return false;
        }
        return true;
    }
}
