package dev.muster.sql;

import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigRefusedException;
import dev.muster.consensus.WriteFailedException;
import dev.muster.sql.WriteQueue.Job;
import dev.muster.sql.copy.Mirror;
import dev.muster.sql.copy.Notice;
import dev.muster.sql.copy.Reader;
import dev.muster.sql.jdbc.Dialect;
import dev.muster.sql.jdbc.Layout;
import dev.muster.sql.jdbc.Sql;
import dev.muster.sql.jdbc.TableException;
import dev.muster.sql.jdbc.Trouble;
import dev.muster.sql.peers.Notices;
import dev.muster.sql.tables.Database;
import dev.muster.sql.tables.Edit;
import dev.muster.sql.tables.Part;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that writes. Whatever came while it was busy shares its next transaction, notice and reading. If the
 * database refuses such a batch, each write is tried alone, so that only the one at fault fails.
 */
record Writer(
        WriteQueue queue,
        Connector connector,
        Mirror mirror,
        Reader reader,
        @Nullable Notices notices,
        LongSupplier quotaBytes) {
    private static final int ATTEMPTS = 8;

    void step() throws InterruptedException {
        List<Job<?>> batch = queue.take();
        try {
            write(batch);
        } catch (InterruptedException | RuntimeException e) {
            String why = e instanceof InterruptedException ? "this node is stopping" : e.toString();
            for (Job<?> job : batch) job.fail("the write may or may not have been made: " + why);
            throw e;
        }
    }

    private void write(List<Job<?>> all) throws InterruptedException {
        List<Job<?>> batch = new ArrayList<>();
        for (Job<?> job : all) {
            if (job.isStale())
                job.fail("nothing was written: the database is too slow for the writes ahead of this one");
            else batch.add(job);
        }
        for (int attempt = 1; !batch.isEmpty(); attempt++) {
            Database database = connector.current();
            if (database == null || database.link().readOnly()) {
                fail(batch, "nothing was written: " + connector.problem());
                return;
            }
            List<Runnable> answers = new ArrayList<>();
            try {
                Set<ConfigKey> written = database.link().transact(sql -> send(sql, database, batch, answers));
                acknowledge(batch, written, answers);
                return;
            } catch (SQLException e) {
                Trouble trouble = Trouble.of(e);
                if (trouble == Trouble.LOST || trouble == Trouble.READ_ONLY) {
                    database.link().abandon(Trouble.describe(e));
                    boolean unknown = trouble == Trouble.LOST && !answers.isEmpty();
                    fail(
                            batch,
                            (unknown ? "the write may or may not have been made" : "nothing was written")
                                    + ": the database " + database.link().location() + " cannot be used: "
                                    + Trouble.describe(e));
                    return;
                }
                // A duplicate is a row that another node created first, and that the next attempt finds.
                if ((trouble == Trouble.RACE || trouble == Trouble.DUPLICATE)
                        && attempt < (batch.size() > 1 ? 2 : ATTEMPTS)) {
                    Thread.sleep(ThreadLocalRandom.current().nextLong(1L << (attempt - 1)));
                    continue;
                }
                if (batch.size() == 1) batch.get(0).result().completeExceptionally(refusal(database, e));
                else for (Job<?> job : batch) write(List.of(job));
                return;
            }
        }
    }

    /** Returns the keys that it wrote. It adds the answers only once there is nothing left but to commit. */
    private Set<ConfigKey> send(Sql sql, Database database, List<Job<?>> batch, List<Runnable> answers)
            throws SQLException {
        Edit edit = new Edit(sql, database.tables(), mirror.index(), quotaBytes.getAsLong() - mirror.bytes());
        List<ConfigKey> keys = new ArrayList<>();
        Set<Part> parts = EnumSet.noneOf(Part.class);
        for (Job<?> job : batch) {
            keys.addAll(job.write().keys());
            parts.addAll(job.write().parts());
        }
        if (parts.isEmpty()) edit.isolate();
        else edit.lock(keys, parts);
        List<Runnable> decided = new ArrayList<>();
        for (Job<?> job : batch) decided.add(job.decide(edit));
        edit.send();
        answers.addAll(decided);
        return edit.written();
    }

    /**
     * Peers hear only of the keys that were written, since one that cannot read them refuses them from then on. This node
     * reads the others again too, so that the client of a refused write sees what refused it.
     */
    private void acknowledge(List<Job<?>> batch, Set<ConfigKey> written, List<Runnable> answers) {
        Notice untouched = notice(batch, key -> !written.contains(key), false);
        if (!untouched.isEmpty()) {
            // Notices are read in order, so the wait for the next covers this one.
            var unused = reader.read(untouched);
        }
        Notice notice = notice(batch, written::contains, batch.get(0).write().isOfTables());
        CompletableFuture<Boolean> here = reader.readWritten(notice);
        CompletableFuture<?> everywhere = notices == null || notice.isEmpty() ? here : notices.tell(notice);
        // The next batch counts against capacities by what is served, so that must include this one.
        boolean served = here.join();
        queue.countWriters();
        // A config that could not be read is refused to readers. The accounts and namespaces go on as they were.
        if (served || !notice.check()) {
            var unused = everywhere.thenRun(() -> answers.forEach(Runnable::run));
        } else {
            fail(
                    batch,
                    "the write may or may not have been made: it cannot be read back, because " + connector.problem());
        }
    }

    private static Notice notice(List<Job<?>> batch, Predicate<ConfigKey> which, boolean check) {
        return new Notice(keys(batch, Part.FORMAL, which), keys(batch, Part.VARIANTS, which), check);
    }

    private static List<ConfigKey> keys(List<Job<?>> batch, Part part, Predicate<ConfigKey> which) {
        List<ConfigKey> keys = new ArrayList<>();
        for (Job<?> job : batch)
            if (job.write().parts().contains(part)) keys.addAll(job.write().keys());
        keys.removeIf(which.negate());
        return keys;
    }

    private static RuntimeException refusal(Database database, SQLException failure) {
        String words = Trouble.describe(failure);
        String remedy = database.tables().layout().dialect() == Dialect.MYSQL && failure instanceof TableException e
                ? "; to allow it: " + Layout.conversion(e.table())
                : "";
        return switch (Trouble.of(failure)) {
            case DUPLICATE ->
                new ConfigRefusedException("the database's collation takes a name here for one that exists, such as"
                        + " one that differs only in letter case (" + words + ")" + remedy);
            case MISFIT -> new ConfigRefusedException("the database cannot hold a value (" + words + ")" + remedy);
            case LOCKED ->
                new WriteFailedException(
                        "nothing was written: another transaction in the database holds a lock on it (" + words + ")");
            default ->
                new WriteFailedException(
                        "nothing was written: the database " + database.link().location() + " answered: " + words);
        };
    }

    private static void fail(List<Job<?>> batch, String why) {
        for (Job<?> job : batch) job.fail(why);
    }
}
