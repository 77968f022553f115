package dev.muster.sql;

import dev.muster.access.accounts.AccountStore;
import dev.muster.cluster.Daemon;
import dev.muster.cluster.Identity;
import dev.muster.cluster.NodeAddress;
import dev.muster.config.ConfigListeners;
import dev.muster.config.ConfigStore;
import dev.muster.consensus.ClusterLink;
import dev.muster.sql.copy.Comparison;
import dev.muster.sql.copy.LocalCopy;
import dev.muster.sql.copy.Mirror;
import dev.muster.sql.copy.Reader;
import dev.muster.sql.peers.Claim;
import dev.muster.sql.peers.Notices;
import dev.muster.sql.tables.Database;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The config and account stores in one database, with the threads that they run on. */
public final class SqlStores implements AutoCloseable {
    private static final Logger logger = LoggerFactory.getLogger(SqlStores.class);
    private static final long PAUSE_MS = 100;
    private static final long SYNC_MS = 1000;
    private static final int MAX_QUERIES = 1000;

    /**
     * The node that the stores are part of.
     *
     * @param folder for the local copy
     * @param quotaBytes past this the configs may not grow
     * @param cluster absent on a standalone node
     */
    public record Host(
            Path folder,
            LongSupplier quotaBytes,
            ConfigListeners listeners,
            NodeAddress self,
            @Nullable ClusterLink cluster) {}

    private final LongAdder failedDumps = new LongAdder();
    private final WriteQueue writes = new WriteQueue();
    private final StatusLog statusLog = new StatusLog();
    private final List<Loop> loops = new ArrayList<>();
    private final ThreadPoolExecutor queries = queryThreads();
    private final Mirror mirror;
    private final Connector connector;
    private final Reader reader;
    private final Loop reading;
    private final Comparison comparison;
    private final @Nullable LocalCopy copy;
    private final @Nullable Claim claim;

    private SqlStores(DatabaseOptions options, @Nullable Host host, boolean createSchema) throws IOException {
        ClusterLink cluster = host == null ? null : host.cluster;
        mirror = new Mirror(host == null ? new ConfigListeners() : host.listeners);
        copy = host == null ? null : new LocalCopy(host.folder, mirror, failedDumps);
        claim = host == null
                ? null
                : new Claim(
                        cluster == null ? Identity.open(host.folder) : cluster.identity(),
                        host.self,
                        cluster,
                        options.endpoints().get(0).location());
        connector = new Connector(options, claim, createSchema, () -> reasonToSpareCopy(host));
        reader = new Reader(connector::current, mirror, failedDumps, deletion -> {
            // Whoever fails to remove it serves it, as the version of Nacos that owns that row does.
            if (host != null) {
                var unused = writes.add(SqlConfigStore.removalOfTwin(deletion));
            }
        });
        reading = new Loop("reader", 0, reader::step);
        comparison = new Comparison(reader, mirror, options.compareInterval());
        Notices notices = cluster == null ? null : new Notices(cluster.transport(), reader);
        Writer writer = new Writer(
                writes, connector, mirror, reader, notices, host == null ? () -> Long.MAX_VALUE : host.quotaBytes);
        loops.add(new Loop("writer", 0, writer::step));
        loops.add(new Loop("connector", PAUSE_MS, () -> {
            logStatus();
            connector.step();
        }));
        Retention retention = host == null ? null : new Retention(options.historyAge());
        loops.add(new Loop("comparison", PAUSE_MS, () -> tidy(retention)));
        if (copy != null) loops.add(new Loop("copy", SYNC_MS, copy::maintain));
        reading.start();
    }

    /** Serves the local copy, and answers peers. Call before the transport starts, and {@link #start} after it has. */
    public static SqlStores of(DatabaseOptions options, Host host) throws IOException {
        return new SqlStores(options, host, true);
    }

    /**
     * Opens a database for a tool, and reads its configs into memory. It makes no claim, keeps no copy and deletes no
     * history. The message of a failure is for the operator.
     */
    public static SqlStores openAlone(DatabaseOptions options, boolean createSchema) throws IOException {
        SqlStores stores = new SqlStores(options, null, createSchema);
        boolean open = false;
        try {
            if (!stores.connect()) throw new IOException(stores.connector.problem());
            stores.loops.forEach(Loop::start);
            open = true;
            return stores;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while opening the database");
        } finally {
            if (!open) stores.close();
        }
    }

    /**
     * Returns once all that the database holds is served, or it has turned out to be unreachable; it is then tried until
     * it answers. Throws if the database is another's, or has rejected a node that never had it.
     */
    public void start() throws IOException, InterruptedException {
        if (claim != null) claim.refuseEmbeddedPeers();
        if (!connect() && connector.rejected() && (copy == null || !copy.found()))
            throw new IOException(connector.problem());
        if (claim != null && connector.blank()) claim.refuseServedPeers();
        logStatus();
        loops.forEach(Loop::start);
    }

    public ConfigStore configs() {
        return new SqlConfigStore(connector, mirror, reader, comparison, writes, queries);
    }

    /** What counts against the quota. */
    public long usedBytes() {
        return mirror.bytes();
    }

    public AccountStore accounts() {
        return new SqlAccountStore(mirror, writes);
    }

    /** Any thread; never blocks. */
    public DatabaseStatus status() {
        Database database = connector.current();
        Claim.Findings findings = claim == null ? new Claim.Findings("", "", "", "") : claim.findings();
        return new DatabaseStatus(
                connector.location(),
                findings.identity(),
                database != null,
                connector.problem(),
                mirror.certainty().msSinceSync(),
                comparison.msSince(),
                database == null ? 0 : database.link().activeConnections(),
                database == null ? 0 : database.link().idleConnections(),
                connector.slowQueries(),
                failedDumps.sum(),
                findings.off(),
                findings.rival(),
                findings.mismatch());
    }

    @Override
    public void close() throws IOException {
        writes.close();
        loops.forEach(Loop::close);
        reader.stop();
        reading.close();
        queries.shutdown();
        try {
            // A frozen database would hold up the stop.
            if (claim != null && !mirror.certainty().isBehind()) claim.leave();
        } catch (SQLException e) {
            logger.debug("The claim on the database is left to lapse", e);
        }
        connector.close();
        if (copy != null) copy.close();
    }

    private boolean connect() throws IOException, InterruptedException {
        connector.connect();
        Database database = connector.current();
        return database != null && comparison.run(database);
    }

    /** A blank database would empty this node too, whose copy may be all that is left of a database that was lost. */
    private String reasonToSpareCopy(@Nullable Host host) {
        int configs = mirror.index().configs().size();
        return host == null || configs == 0
                ? ""
                : ", yet this node has %d configs from a database; restore that, or to begin anew stop the node and delete %s"
                        .formatted(configs, host.folder);
    }

    private void tidy(@Nullable Retention retention) {
        Database database = connector.current();
        if (database == null) return;
        if (comparison.isDue(database)) comparison.run(database);
        if (retention != null && !mirror.certainty().isBehind()) retention.step(database, mirror.index());
    }

    private void logStatus() {
        if (copy == null) return;
        Database database = connector.current();
        statusLog.note(
                status(),
                database != null && comparison.covers(database) ? database : null,
                mirror.index().configs().size());
    }

    private static ThreadPoolExecutor queryThreads() {
        ThreadPoolExecutor threads = new ThreadPoolExecutor(
                2,
                2,
                1,
                TimeUnit.MINUTES,
                new ArrayBlockingQueue<>(MAX_QUERIES),
                task -> Daemon.thread("muster-sql-history", task));
        threads.allowCoreThreadTimeOut(true);
        return threads;
    }
}
