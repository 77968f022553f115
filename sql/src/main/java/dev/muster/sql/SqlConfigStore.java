package dev.muster.sql;

import dev.muster.config.Author;
import dev.muster.config.Capacity;
import dev.muster.config.Change;
import dev.muster.config.ClashPolicy;
import dev.muster.config.Config;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigStore;
import dev.muster.config.Dossier;
import dev.muster.config.Item;
import dev.muster.config.Namespace;
import dev.muster.config.Publication;
import dev.muster.consensus.WriteFailedException;
import dev.muster.sql.copy.Comparison;
import dev.muster.sql.copy.Mirror;
import dev.muster.sql.copy.Reader;
import dev.muster.sql.jdbc.Sql;
import dev.muster.sql.jdbc.Trouble;
import dev.muster.sql.tables.Database;
import dev.muster.sql.tables.HistoryTable;
import dev.muster.sql.tables.Part;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/** Keeps configs in Nacos's tables, and serves them from the mirror. Only the history is read from the database. */
final class SqlConfigStore implements ConfigStore {
    private static final Set<Part> FORMAL = Set.of(Part.FORMAL);
    private static final Set<Part> WHOLE = Set.of(Part.values());
    private static final int KEYS_A_LOAD = 200;
    private static final long BYTES_A_LOAD = 4 << 20;

    private interface Query<T> {
        T ask(HistoryTable history, Sql sql) throws SQLException;
    }

    private interface Use<T> {
        T of(Database database) throws SQLException;
    }

    private final Connector connector;
    private final Mirror mirror;
    private final Reader reader;
    private final Comparison comparison;
    private final WriteQueue writes;
    private final Executor queries;

    SqlConfigStore(
            Connector connector,
            Mirror mirror,
            Reader reader,
            Comparison comparison,
            WriteQueue writes,
            Executor queries) {
        this.connector = connector;
        this.mirror = mirror;
        this.reader = reader;
        this.comparison = comparison;
        this.writes = writes;
        this.queries = queries;
    }

    static Write<Boolean> removalOfTwin(HistoryTable.Entry deletion) {
        return new Write<>(List.of(deletion.key()), WHOLE, 0, edit -> edit.removeTwinOf(deletion));
    }

    @Override
    public ConfigIndex index() {
        return mirror.index();
    }

    @Override
    public boolean isBehind() {
        return mirror.certainty().isBehind();
    }

    @Override
    public boolean remembers(ConfigKey key, String md5) {
        return mirror.certainty().remembers(key, md5);
    }

    @Override
    public boolean lacksLatest(ConfigKey key) {
        return reader.lacks(key);
    }

    @Override
    public Standing standing(ConfigKey key, String ip, String tag, String md5) {
        Standing standing = ConfigStore.super.standing(key, ip, tag, md5);
        if (standing == Standing.UNKNOWN) mirror.certainty().wakeWhenSure(key);
        return standing;
    }

    @Override
    public CompletableFuture<Boolean> publish(Publication publication) {
        return writes.add(new Write<>(
                List.of(publication.key()),
                publication.gray() == null ? FORMAL : WHOLE,
                publication.content().size(),
                edit -> edit.publish(publication)));
    }

    @Override
    public CompletableFuture<List<ConfigKey>> publishAll(List<Publication> publications, ClashPolicy policy) {
        return writes.add(new Write<>(
                publications.stream().map(Publication::key).toList(),
                FORMAL,
                publications.stream().mapToLong(one -> one.content().size()).sum(),
                edit -> edit.publishAll(publications, policy)));
    }

    @Override
    public CompletableFuture<?> remove(ConfigKey key, Author author) {
        return writes.add(new Write<>(List.of(key), WHOLE, 0, edit -> edit.remove(key, version -> true, author)));
    }

    @Override
    public CompletableFuture<?> removeGray(ConfigKey key, String grayName, Author author) {
        return writes.add(new Write<>(
                List.of(key),
                WHOLE,
                0,
                edit -> edit.remove(
                        key,
                        version -> version.gray() != null && version.grayName().equals(grayName),
                        author)));
    }

    @Override
    public CompletableFuture<HistoryPage> history(ConfigKey key, long skip, int limit) {
        return query((history, sql) -> history.page(sql, key, skip, limit));
    }

    @Override
    public CompletableFuture<Optional<Change>> change(ConfigKey key, long id) {
        return query((history, sql) -> history.change(sql, key, id));
    }

    @Override
    public CompletableFuture<Boolean> createNamespace(Namespace namespace) {
        return writes.add(Write.ofTables(edit -> {
            index().checkRoom(namespace);
            return edit.put(namespace, exists -> !exists);
        }));
    }

    @Override
    public CompletableFuture<Boolean> updateNamespace(Namespace namespace) {
        return writes.add(Write.ofTables(edit -> edit.put(namespace, exists -> exists)));
    }

    @Override
    public CompletableFuture<?> removeNamespace(String id) {
        return writes.add(Write.ofTables(edit -> edit.removeNamespace(id)));
    }

    @Override
    public CompletableFuture<?> setCapacity(Capacity capacity) {
        return writes.add(Write.ofTables(edit -> {
            index().checkRoom(capacity);
            return edit.put(capacity);
        }));
    }

    @Override
    public CompletableFuture<?> reload() {
        return onWorker(this::compare);
    }

    @Override
    public void dump(Consumer<Item> sink) {
        now(database -> {
            compare(database);
            new Dump(database, mirror.index(), sink).run();
            return true;
        });
    }

    @Override
    public CompletableFuture<?> load(List<Item> items) {
        List<Write<Boolean>> steps = new ArrayList<>();
        List<Dossier> dossiers = new ArrayList<>();
        long bytes = 0;
        for (Item item : items) {
            if (item instanceof Namespace namespace) {
                steps.add(Write.ofTables(edit -> edit.put(namespace, exists -> true)));
            } else if (item instanceof Capacity capacity) {
                steps.add(Write.ofTables(edit -> edit.put(capacity)));
            } else {
                Dossier dossier = (Dossier) item;
                dossiers.add(dossier);
                for (Config version : dossier.versions().all()) bytes += Config.bytes(version);
                for (Change change : dossier.history()) bytes += Config.bytes(change.config());
                if (dossiers.size() < KEYS_A_LOAD && bytes < BYTES_A_LOAD) continue;
                steps.add(loading(List.copyOf(dossiers), bytes));
                dossiers.clear();
                bytes = 0;
            }
        }
        if (!dossiers.isEmpty()) steps.add(loading(dossiers, bytes));
        CompletableFuture<Boolean> done = CompletableFuture.completedFuture(true);
        for (Write<Boolean> step : steps) done = done.thenCompose(before -> writes.add(step));
        return done;
    }

    private static Write<Boolean> loading(List<Dossier> dossiers, long bytes) {
        List<ConfigKey> keys =
                dossiers.stream().map(dossier -> dossier.versions().key()).toList();
        return new Write<>(keys, WHOLE, bytes, edit -> edit.load(dossiers));
    }

    private <T> CompletableFuture<T> query(Query<T> query) {
        return onWorker(database ->
                database.link().run(sql -> query.ask(database.tables().history(), sql.patient())));
    }

    private <T> CompletableFuture<T> onWorker(Use<T> use) {
        try {
            return CompletableFuture.supplyAsync(() -> now(use), queries);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(unreadable("too many queries are waiting for the database"));
        }
    }

    private <T> T now(Use<T> use) {
        Database database = connector.current();
        if (database == null) throw unreadable(connector.problem());
        try {
            return use.of(database);
        } catch (SQLException e) {
            throw unreadable(Trouble.describe(e));
        }
    }

    private boolean compare(Database database) {
        if (!comparison.run(database)) throw unreadable(connector.problem());
        return true;
    }

    /** Callers answer this exception as a failure that is no fault of the request's. */
    private static WriteFailedException unreadable(String why) {
        return new WriteFailedException("the answer is only in the database: " + why);
    }
}
