package dev.muster.sql;

import dev.muster.sql.jdbc.Endpoint;
import dev.muster.sql.jdbc.Link;
import dev.muster.sql.jdbc.Schema;
import dev.muster.sql.jdbc.Trouble;
import dev.muster.sql.peers.Claim;
import dev.muster.sql.peers.ConflictException;
import dev.muster.sql.tables.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the server to use, and another when that is lost. One thread at a time connects; any may ask. */
final class Connector implements AutoCloseable {
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long REJECTED_RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final DatabaseOptions options;
    private final @Nullable Claim claim;
    private final boolean createSchema;
    private final Supplier<String> whyNotBlank;
    private final LongAdder slowQueries = new LongAdder();
    private volatile @Nullable Database database;
    private volatile String location;
    private volatile String problem;
    private boolean rejected;
    private boolean blank;
    private boolean closed;
    private long dueNanos = System.nanoTime();

    /** @param whyNotBlank empty while a database with no trace of a config may be used; else it goes on from saying so */
    Connector(DatabaseOptions options, @Nullable Claim claim, boolean createSchema, Supplier<String> whyNotBlank) {
        this.options = options;
        this.claim = claim;
        this.createSchema = createSchema;
        this.whyNotBlank = whyNotBlank;
        location = options.endpoints().get(0).location();
        problem = "the database " + location + " has not been reached yet";
    }

    /** Null while none can be read. */
    @Nullable
    Database current() {
        Database last = database;
        return last == null || last.link().broken() != null ? null : last;
    }

    String location() {
        return location;
    }

    /** Why nothing can be written; empty if it can. */
    String problem() {
        Database last = database;
        if (last == null) return problem;
        String broken = last.link().broken();
        if (broken != null) return unusable(last.link().location(), broken);
        return last.link().readOnly() ? "the database " + last.link().location() + " is read-only" : "";
    }

    /** Whether, at the last attempt, every server answered that the settings are wrong. */
    boolean rejected() {
        return rejected;
    }

    /** Whether, at the last attempt, every server was ruled out for holding nothing. */
    boolean blank() {
        return blank;
    }

    long slowQueries() {
        return slowQueries.sum();
    }

    /** Call often. Blocks. */
    void step() throws InterruptedException {
        Database last = database;
        if (last != null && last.link().broken() != null) drop(problem());
        if (System.nanoTime() - dueNanos < 0) return;
        try {
            connect();
            Database now = current();
            if (claim != null && now != null && now == last) renew(claim, now);
        } catch (ConflictException e) {
            drop(String.valueOf(e.getMessage()));
        }
    }

    /**
     * Moves to the first server that has the tables and can be written, so that all nodes meet on one even if several can,
     * but not past one whose history goes further: a former primary often comes back writable, and without the later
     * writes. With none, it reads from the one that it used last: any other may be a replica that lags. Failure shows in
     * {@link #problem}.
     */
    void connect() throws ConflictException, InterruptedException {
        Database held = current();
        List<String> problems = new ArrayList<>();
        List<Endpoint.Probe> candidates = new ArrayList<>();
        Endpoint.Probe readable = null;
        Endpoint.Probe empty = null;
        int rejections = 0;
        int blanks = 0;
        try {
            for (Endpoint endpoint : options.endpoints()) {
                try {
                    if (held != null && endpoint.location().equals(location)) {
                        if (held.link().readOnly()) continue;
                        if (candidates.isEmpty()) return;
                        long reached = held.link().run(held.tables()::pulse).lastChange();
                        candidates.removeIf(probe -> probe.lastChange() < reached);
                        break;
                    }
                    Endpoint.Probe probe = endpoint.probe();
                    String objection = objection(probe);
                    if (!objection.isEmpty()) blanks++;
                    if (probe.readOnly()) {
                        if (objection.isEmpty()
                                && probe.hasTables()
                                && endpoint.location().equals(location)) readable = probe;
                        problems.add("the database " + endpoint.location() + " is read-only");
                    } else if (!objection.isEmpty()) {
                        problems.add(unusable(endpoint.location(), objection));
                    } else if (probe.hasTables()) {
                        candidates.add(probe);
                    } else if (empty == null) {
                        empty = probe;
                    }
                } catch (SQLException e) {
                    problems.add(unusable(endpoint.location(), explain(e)));
                    if (Trouble.of(e) == Trouble.REJECTED) rejections++;
                }
            }
            candidates.sort(Comparator.comparingLong(Endpoint.Probe::lastChange).reversed());
            if (readable != null) candidates.add(readable);
            if (candidates.isEmpty() && empty != null && held == null) candidates.add(empty);
            for (Endpoint.Probe probe : candidates) {
                try {
                    use(probe);
                    return;
                } catch (SQLException e) {
                    problems.add(unusable(probe.endpoint().location(), explain(e)));
                }
            }
        } finally {
            rejected = rejections == options.endpoints().size();
            blank = blanks == options.endpoints().size();
            if (!problems.isEmpty()) problem = String.join("; ", problems);
            dueNanos = System.nanoTime()
                    + (current() != null ? Claim.RENEWAL_NANOS : rejected ? REJECTED_RETRY_NANOS : RETRY_NANOS);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        drop("this node is stopping");
    }

    /** Why what a server holds rules it out; empty if it does not. */
    private String objection(Endpoint.Probe probe) {
        if (!probe.hasTables() && !createSchema) return "it has no table config_info, so there is nothing to read";
        String why = probe.isBlank() ? whyNotBlank.get() : "";
        if (why.isEmpty()) return "";
        return (probe.hasTables() ? "it has no configs and no history" : "it has no table config_info") + why;
    }

    private void use(Endpoint.Probe probe) throws SQLException, ConflictException, InterruptedException {
        Link link = new Link(probe, slowQueries);
        boolean kept = false;
        try {
            if (!probe.hasTables()) Schema.createAll(link);
            Database found = new Database(link, options.compatibility());
            if (claim != null) claim.enter(found);
            kept = keep(found);
        } finally {
            if (!kept) link.close();
        }
    }

    private synchronized boolean keep(Database found) {
        if (closed) return false;
        Database last = database;
        location = found.link().location();
        database = found;
        if (last != null) last.link().close();
        return true;
    }

    private synchronized void drop(String why) {
        Database last = database;
        problem = why;
        database = null;
        if (last == null) return;
        last.link().close();
        dueNanos = Math.min(dueNanos, System.nanoTime() + RETRY_NANOS);
    }

    /** A claim that cannot be renewed most likely lost its table, which the next link makes again. */
    private static void renew(Claim claim, Database database) {
        try {
            claim.renew(database);
        } catch (SQLException e) {
            Trouble trouble = Trouble.of(e);
            if (trouble != Trouble.LOCKED && trouble != Trouble.RACE)
                database.link().abandon(Trouble.describe(e));
        }
    }

    private static String unusable(String location, String why) {
        return "the database " + location + " cannot be used: " + why;
    }

    private static String explain(SQLException failure) {
        String text = Trouble.describe(failure);
        return text.contains("RSA public key is not available")
                ? "its user needs TLS or the server's key; take useSSL=false out of the URL, or add allowPublicKeyRetrieval=true"
                : text;
    }
}
