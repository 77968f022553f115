package dev.muster.sql.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import dev.muster.cluster.Daemon;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Pooled connections to one server, from when it was found until it is lost. A link that broke stays broken: whatever
 * answers next may hold other data. Any thread; blocks.
 */
public final class Link implements AutoCloseable {
    private static final long SLOW_NANOS = TimeUnit.SECONDS.toNanos(1);

    public interface Work<T> {
        T on(Sql sql) throws SQLException;
    }

    private final Endpoint.Probe found;
    private final LongAdder slowQueries;
    /** Two pools, because switching a connection to transactions and back costs two round trips. */
    private final HikariDataSource statements;

    private final HikariDataSource transactions;
    private final AtomicReference<@Nullable String> broken = new AtomicReference<>();

    public Link(Endpoint.Probe found, LongAdder slowQueries) {
        this.found = found;
        this.slowQueries = slowQueries;
        statements = pool(found.endpoint(), true, 6);
        transactions = pool(found.endpoint(), false, 2);
    }

    public String location() {
        return found.endpoint().location();
    }

    public boolean readOnly() {
        return found.readOnly();
    }

    /** Why this link is of no more use, or null. */
    public @Nullable String broken() {
        return broken.get();
    }

    public void abandon(String why) {
        broken.compareAndSet(null, why);
    }

    /** Each statement commits by itself. */
    public <T> T run(Work<T> work) throws SQLException {
        return timed(statements, work);
    }

    /** As {@link #run}, for statements that go through many rows. */
    public <T> T runPatiently(Work<T> work) throws SQLException {
        return use(statements, sql -> work.on(sql.patient()));
    }

    /** Commits unless the work throws. Each statement sees what was committed before it began. */
    public <T> T transact(Work<T> work) throws SQLException {
        return timed(transactions, sql -> {
            T result = work.on(sql);
            sql.connection().commit();
            return result;
        });
    }

    public int activeConnections() {
        return count(HikariPoolMXBean::getActiveConnections);
    }

    public int idleConnections() {
        return count(HikariPoolMXBean::getIdleConnections);
    }

    /** Returns at once: saying goodbye to a frozen server takes as long as the timeouts. */
    @Override
    public void close() {
        abandon("the connection was closed");
        Runnable goodbye = () -> {
            transactions.close();
            statements.close();
        };
        Daemon.thread("muster-sql-close", goodbye).start();
    }

    private <T> T timed(HikariDataSource pool, Work<T> work) throws SQLException {
        long started = System.nanoTime();
        try {
            return use(pool, work);
        } finally {
            if (System.nanoTime() - started > SLOW_NANOS) slowQueries.increment();
        }
    }

    /** The pool rolls back what was not committed. */
    private <T> T use(HikariDataSource pool, Work<T> work) throws SQLException {
        String why = broken();
        if (why != null) throw new SQLException(why, "08003");
        try (Connection connection = pool.getConnection()) {
            return work.on(new Sql(connection, found.endpoint().dialect()));
        } catch (SQLException e) {
            if (Trouble.of(e) == Trouble.LOST) abandon(Trouble.describe(e));
            throw e;
        }
    }

    private int count(ToIntFunction<HikariPoolMXBean> gauge) {
        return gauge.applyAsInt(statements.getHikariPoolMXBean())
                + gauge.applyAsInt(transactions.getHikariPoolMXBean());
    }

    private static HikariDataSource pool(Endpoint endpoint, boolean autoCommit, int size) {
        HikariConfig config = new HikariConfig();
        config.setPoolName(autoCommit ? "muster-sql-statements" : "muster-sql-transactions");
        config.setJdbcUrl(endpoint.url());
        config.setDataSourceProperties(endpoint.properties());
        config.setAutoCommit(autoCommit);
        // It takes no gap locks, by which the inserts of two nodes would deadlock.
        config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        config.setConnectionInitSql(endpoint.dialect().prepareSession());
        config.setIsolateInternalQueries(true);
        config.setMaximumPoolSize(size);
        config.setMinimumIdle(1);
        config.setInitializationFailTimeout(-1);
        config.setConnectionTimeout(endpoint.connectMs() + 2000);
        config.setValidationTimeout(2000);
        config.setKeepaliveTime(30_000);
        return new HikariDataSource(config);
    }
}
