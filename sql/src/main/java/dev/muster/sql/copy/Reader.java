package dev.muster.sql.copy;

import dev.muster.config.ConfigKey;
import dev.muster.sql.jdbc.Sql;
import dev.muster.sql.jdbc.Trouble;
import dev.muster.sql.tables.AccountTables;
import dev.muster.sql.tables.CatalogTables;
import dev.muster.sql.tables.Database;
import dev.muster.sql.tables.Edit;
import dev.muster.sql.tables.HistoryTable;
import dev.muster.sql.tables.Part;
import dev.muster.sql.tables.Tables;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that reads rows into the mirror. Each of its queries begins after the one before has ended, so what it
 * reads is never older than what it replaces, and no version number or clock is needed.
 */
public final class Reader {
    private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    /** Transactions that are under way when we begin have ids about this far below the highest. */
    private static final long IDS_IN_FLIGHT = 200;

    /** An unbroken stretch of following one database's history. What came before it takes a comparison. */
    static final class Stretch {
        final Database database;
        final HistoryCursor cursor;
        volatile boolean compared;

        Stretch(Database database, long lastChange) {
            this.database = database;
            cursor = new HistoryCursor(Math.max(0, lastChange - IDS_IN_FLIGHT));
        }
    }

    /** The notices that came while the thread was busy, merged. */
    private static final class Pending {
        final Keys suspects = new Keys();
        final Keys written = new Keys();
        final CompletableFuture<Boolean> done = new CompletableFuture<>();
        boolean check;
    }

    private static final class Keys {
        private final Set<ConfigKey> formal = new HashSet<>();
        private final Set<ConfigKey> variants = new HashSet<>();

        void add(Notice notice) {
            formal.addAll(notice.formal());
            variants.addAll(notice.variants());
        }

        Set<ConfigKey> of(Part part) {
            return part == Part.FORMAL ? formal : variants;
        }

        boolean contains(ConfigKey key) {
            return formal.contains(key) || variants.contains(key);
        }
    }

    private final Supplier<@Nullable Database> source;
    private final Mirror mirror;
    private final LongAdder failedDumps;
    private final Consumer<HistoryTable.Entry> halfDeleted;
    private @Nullable Pending pending;
    /** The written keys of the step that is under way, until they are served or marked. Nobody changes the sets. */
    private volatile @Nullable Keys reading;

    private boolean stopped;
    private volatile @Nullable Stretch stretch;
    private Tables.@Nullable Sums lastSums;
    private long checkDueNanos = System.nanoTime();

    /** @param halfDeleted is given each deletion that seems to have left a twin behind */
    public Reader(
            Supplier<@Nullable Database> source,
            Mirror mirror,
            LongAdder failedDumps,
            Consumer<HistoryTable.Entry> halfDeleted) {
        this.source = source;
        this.mirror = mirror;
        this.failedDumps = failedDumps;
        this.halfDeleted = halfDeleted;
    }

    /** Any thread. Completes with true once it is served, or with false once this node knows that it is behind. */
    public CompletableFuture<Boolean> read(Notice notice) {
        return add(notice, false);
    }

    /** As {@link #read}, for keys that a node has just written. Until they have been read, this node {@link #lacks} them. */
    public CompletableFuture<Boolean> readWritten(Notice notice) {
        return add(notice, true);
    }

    /** Whether the key was written after the versions that are served were read. Any thread. */
    public boolean lacks(ConfigKey key) {
        // In the order in which a key passes through them, so that it cannot slip by.
        synchronized (this) {
            if (pending != null && pending.written.contains(key)) return true;
        }
        Keys now = reading;
        return (now != null && now.contains(key)) || mirror.isSuperseded(key);
    }

    /** Waits for notices or the next check, and does what is due. */
    public void step() throws InterruptedException {
        Pending work = take();
        boolean done = false;
        try {
            Database database = source.get();
            done = database != null && run(database, work);
        } finally {
            if (!done) mirror.certainty().doubt();
            if (reading != null) for (Part part : Part.values()) mirror.supersede(part, work.written.of(part));
            reading = null;
            work.done.complete(done);
        }
    }

    public synchronized void stop() {
        stopped = true;
        if (pending != null) pending.done.complete(false);
    }

    @Nullable
    Stretch stretch() {
        return stretch;
    }

    /** What was missed is found by the comparison that the next link begins with. */
    void failed(Database database, Exception failure) {
        failedDumps.increment();
        database.link().abandon(failure instanceof SQLException e ? Trouble.describe(e) : failure.toString());
    }

    private synchronized CompletableFuture<Boolean> add(Notice notice, boolean written) {
        if (stopped) return CompletableFuture.completedFuture(false);
        if (pending == null) pending = new Pending();
        (written ? pending.written : pending.suspects).add(notice);
        pending.check |= notice.check();
        notifyAll();
        return pending.done;
    }

    private synchronized Pending take() throws InterruptedException {
        while (pending == null && checkDueNanos - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, checkDueNanos - System.nanoTime());
        }
        Pending work = pending != null ? pending : new Pending();
        pending = null;
        reading = work.written;
        work.check |= checkDueNanos - System.nanoTime() <= 0;
        if (work.check) checkDueNanos = System.nanoTime() + CHECK_NANOS;
        return work;
    }

    private boolean run(Database database, Pending work) {
        try {
            return database.link().run(sql -> {
                for (Part part : Part.values()) reread(sql, database, part, work.written.of(part));
                // A replica may not have the writes yet.
                if (!database.link().readOnly()) reading = null;
                for (Part part : Part.values()) reread(sql, database, part, work.suspects.of(part));
                return !work.check || check(sql, database);
            });
        } catch (SQLException | RuntimeException e) {
            failed(database, e);
            return false;
        }
    }

    /** Returns false if the link is of no more use. */
    private boolean check(Sql sql, Database database) throws SQLException {
        long began = System.nanoTime();
        Tables.Pulse pulse = database.tables().pulse(sql);
        if (pulse.readOnly() != database.link().readOnly()) {
            database.link().abandon(pulse.readOnly() ? "it has become read-only" : "it has become writable");
            return false;
        }
        Stretch current = stretch;
        // The ids fall back if the history is emptied or a backup is restored.
        if (current == null || current.database != database || pulse.lastChange() < current.cursor.last()) {
            mirror.certainty().doubt();
            current = new Stretch(database, pulse.lastChange());
            stretch = current;
            lastSums = null;
        }
        boolean compared = current.compared;
        readWholeTables(sql, database, pulse.sums());
        follow(sql, database, current.cursor, pulse.lastChange());
        if (compared) mirror.certainty().checked(began, !pulse.readOnly());
        return true;
    }

    /** Those that keep no history. */
    private void readWholeTables(Sql sql, Database database, Tables.Sums sums) throws SQLException {
        Tables tables = database.tables();
        Tables.Sums last = lastSums;
        if (sums.equals(last)) return;
        if (last == null || last.accounts() != sums.accounts()) mirror.put(AccountTables.read(sql, tables.layout()));
        if (last == null || last.catalog() != sums.catalog())
            mirror.putCatalog(CatalogTables.read(sql, tables.layout()));
        if (last == null || last.oldVariants() != sums.oldVariants()) {
            reread(sql, database, Part.VARIANTS, mirror.differing(Part.VARIANTS, tables.checksums(sql, Part.VARIANTS)));
        }
        // If they changed meanwhile, we may hold a change that is undone before the next check, such as a grant.
        lastSums = sums.equals(tables.pulse(sql).sums()) ? sums : null;
    }

    private void follow(Sql sql, Database database, HistoryCursor cursor, long lastChange) throws SQLException {
        Tables tables = database.tables();
        Map<Long, Long> gaps = cursor.gaps(System.nanoTime());
        while (cursor.last() < lastChange || !gaps.isEmpty()) {
            List<HistoryTable.Entry> entries = tables.history().after(sql, cursor.last(), gaps);
            for (Part part : Part.values()) {
                Set<ConfigKey> keys = new HashSet<>();
                for (HistoryTable.Entry entry : entries) if (entry.part() == part) keys.add(entry.key());
                reread(sql, database, part, keys);
            }
            long now = System.nanoTime();
            for (HistoryTable.Entry entry : entries) {
                cursor.saw(entry.id(), now);
                if (Edit.isTwinOf(entry, mirror.index().versions(entry.key()), tables.tenancy()))
                    halfDeleted.accept(entry);
            }
            if (entries.size() < HistoryTable.ROWS_A_SCAN) return;
            gaps = cursor.gaps(now);
        }
    }

    private void reread(Sql sql, Database database, Part part, Collection<ConfigKey> keys) throws SQLException {
        for (List<ConfigKey> chunk : Sql.chunks(List.copyOf(keys), Tables.KEYS_A_QUERY)) {
            mirror.take(
                    part,
                    database.tables().read(sql, chunk, part),
                    !database.link().readOnly());
        }
    }
}
