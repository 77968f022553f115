package dev.muster.sql.tables;

import static java.util.Objects.requireNonNull;

import dev.muster.access.accounts.AccountChange;
import dev.muster.access.accounts.Accounts;
import dev.muster.config.Author;
import dev.muster.config.Capacity;
import dev.muster.config.Change;
import dev.muster.config.ClashPolicy;
import dev.muster.config.Config;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigKey;
import dev.muster.config.Dossier;
import dev.muster.config.Namespace;
import dev.muster.config.Publication;
import dev.muster.config.Versions;
import dev.muster.consensus.WriteFailedException;
import dev.muster.sql.jdbc.Sql;
import dev.muster.sql.tables.VersionWrites.Origin;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One transaction: it locks rows, decides writes by them, and then sends all statements. Each key may be written once. A
 * key that has no row cannot be locked; if another node creates it first, the unique index fails the transaction.
 */
public final class Edit {
    public interface Action<T> {
        T apply(Edit edit) throws SQLException;
    }

    private final Sql sql;
    private final Tables tables;
    private final Changes changes;
    private final List<ConfigKey> written = new ArrayList<>();
    private Map<ConfigKey, KeyRows> locked = Map.of();
    private @Nullable ConfigIndex catalog;
    private ConfigIndex served;
    private long roomBytes;

    /**
     * @param served gives the capacities and what counts against them
     * @param roomBytes by how much the configs may grow
     */
    public Edit(Sql sql, Tables tables, ConfigIndex served, long roomBytes) {
        this.sql = sql;
        this.tables = tables;
        this.served = served;
        this.roomBytes = roomBytes;
        changes = new Changes(sql, tables.layout());
    }

    /** Comes first in a transaction that writes configs. */
    public void lock(Collection<ConfigKey> keys, Set<Part> parts) throws SQLException {
        locked = tables.lock(sql, keys, parts);
    }

    /** Comes first in one that writes namespaces, capacities or accounts, whose rules look at whole tables. */
    public void isolate() throws SQLException {
        sql.execute("SET TRANSACTION ISOLATION LEVEL SERIALIZABLE");
    }

    /** An action that is refused, by an unchecked exception, leaves no trace. */
    public <T> T attempt(Action<T> action) throws SQLException {
        int size = changes.size();
        int writtenBefore = written.size();
        ConfigIndex servedBefore = served;
        long roomBefore = roomBytes;
        try {
            return action.apply(this);
        } catch (RuntimeException refusal) {
            changes.dropFrom(size);
            written.subList(writtenBefore, written.size()).clear();
            served = servedBefore;
            roomBytes = roomBefore;
            throw refusal;
        }
    }

    public void send() throws SQLException {
        changes.run();
    }

    /** The keys of which any version that a node held before this transaction is an old one after it. */
    public Set<ConfigKey> written() {
        return new HashSet<>(written);
    }

    public boolean publish(Publication publication) throws SQLException {
        if (!publication.expects(stored(publication.key()).named(publication.grayName()))) return false;
        write(publication);
        return true;
    }

    public List<ConfigKey> publishAll(List<Publication> publications, ClashPolicy policy) throws SQLException {
        List<ConfigKey> clashes = new ArrayList<>();
        List<Publication> wanted = new ArrayList<>();
        for (Publication publication : publications) {
            boolean exists = stored(publication.key()).formal() != null;
            if (exists) clashes.add(publication.key());
            if (!exists || policy == ClashPolicy.OVERWRITE) wanted.add(publication);
        }
        if (policy == ClashPolicy.ABORT && !clashes.isEmpty()) return clashes;
        for (Publication publication : wanted) write(publication);
        return clashes;
    }

    /** Returns whether there was anything to remove. */
    public boolean remove(ConfigKey key, Predicate<Config> which, Author author) throws SQLException {
        List<Config> doomed = stored(key).all().stream().filter(which).toList();
        for (Config old : doomed) {
            writes(key).remove(old.grayName());
            writes(key).record(Change.Kind.DELETE, old, author);
        }
        // This may repeat a removal whose answer was lost, and of which no peer was told.
        if (!doomed.isEmpty() || stored(key).isEmpty()) written.add(key);
        return !doomed.isEmpty();
    }

    /**
     * Finishes a deletion that Nacos made under only one of the default namespace's tenants, as Nacos 3.0 does half a
     * minute later. Returns false if the row that is left is not the twin of the deleted one.
     */
    public boolean removeTwinOf(HistoryTable.Entry deletion) throws SQLException {
        ConfigKey key = deletion.key();
        // Old deletions are read again at each start, and an operator may have put the row back from a backup since.
        boolean restored = requireNonNull(locked.get(key)).all().stream()
                .anyMatch(row -> !row.table().isOld()
                        && row.tenant().equals(deletion.tenant())
                        && row.config().grayName().equals(deletion.mark().grayName()));
        if (restored
                || !isTwinOf(deletion, stored(key), tables.tenancy())
                || tables.history().of(sql, List.of(key)).stream()
                        .anyMatch(later -> later.id() > deletion.id()
                                && later.mark()
                                        .grayName()
                                        .equals(deletion.mark().grayName()))) return false;
        writes(key).remove(deletion.mark().grayName());
        written.add(key);
        return true;
    }

    /** Whether what is served may be only what a deletion left behind under the other tenant. */
    public static boolean isTwinOf(HistoryTable.Entry deletion, Versions versions, Tenancy tenancy) {
        Change.Mark mark = deletion.mark();
        if (tenancy != Tenancy.BOTH || mark.kind() != Change.Kind.DELETE || !Tenancy.isDefault(deletion.key()))
            return false;
        // Whoever records a mirror's deletion has deleted both rows.
        if (deletion.mirror()) return false;
        Config left = versions.named(mark.grayName());
        return left != null
                && left.md5().equals(mark.md5())
                && left.modifiedMs() / 1000 <= mark.second() + Tenancy.ROUNDING_MS / 1000;
    }

    public boolean load(List<Dossier> dossiers) throws SQLException {
        Map<ConfigKey, Set<Change.Mark>> known = new HashMap<>();
        for (HistoryTable.Entry entry : tables.history().of(sql, locked.keySet())) {
            known.computeIfAbsent(entry.key(), key -> new HashSet<>()).add(entry.mark());
        }
        for (Dossier dossier : dossiers) {
            Versions wanted = dossier.versions();
            Versions stored = stored(wanted.key());
            VersionWrites writes = writes(wanted.key());
            if (!wanted.sameAs(stored)) written.add(wanted.key());
            for (Config version : wanted.all()) {
                if (!version.sameAs(stored.named(version.grayName()))) writes.put(version, Origin.LOADED);
            }
            for (Config version : stored.all()) {
                if (wanted.named(version.grayName()) == null) writes.remove(version.grayName());
            }
            for (Change past : dossier.historyAfter(known.getOrDefault(wanted.key(), Set.of()))) writes.record(past);
        }
        return true;
    }

    /** Returns false, having done nothing, unless whether the namespace exists passes the test. */
    public boolean put(Namespace namespace, Predicate<Boolean> ifExists) throws SQLException {
        boolean exists = catalog().namespaces().containsKey(namespace.id());
        if (!ifExists.test(exists)) return false;
        CatalogTables.put(changes, tables.layout(), namespace, exists);
        return true;
    }

    public boolean removeNamespace(String id) throws SQLException {
        boolean exists = catalog().namespaces().containsKey(id);
        if (exists) CatalogTables.remove(changes, tables.layout(), id);
        return exists;
    }

    public boolean put(Capacity capacity) throws SQLException {
        CatalogTables.put(
                changes, tables.layout(), capacity, catalog().capacities().containsKey(capacity.scope()));
        return true;
    }

    public boolean change(AccountChange change) throws SQLException {
        Accounts before = AccountTables.read(sql, tables.layout());
        AccountTables.write(changes, tables.layout(), before, change.applyTo(before));
        return true;
    }

    private void write(Publication publication) throws SQLException {
        Versions stored = stored(publication.key());
        Config old = stored.named(publication.grayName());
        Config next = publication.over(old, 0, 0);
        if (publication.gray() != null || !served.capacities().isEmpty()) {
            served.with(stored).checkRoom(List.of(publication));
            served = served.with(stored.with(publication.grayName(), next));
        }
        long growth = Config.bytes(next) - Config.bytes(old);
        roomBytes -= growth;
        if (growth > 0 && roomBytes < 0) {
            throw new WriteFailedException("nothing was written: every node holds all configs in memory, and they would"
                    + " exceed muster.config.quota-bytes; remove some, or raise it and the heap");
        }
        VersionWrites writes = writes(publication.key());
        boolean setsTags =
                publication.exact() || !publication.attributes().tags().isEmpty();
        writes.put(next, setsTags ? Origin.PUBLISHED_WITH_TAGS : Origin.PUBLISHED);
        writes.record(Change.Kind.of(old, next), old != null ? old : next, publication.author());
        written.add(publication.key());
    }

    private ConfigIndex catalog() throws SQLException {
        if (catalog == null) catalog = CatalogTables.read(sql, tables.layout());
        return catalog;
    }

    private Versions stored(ConfigKey key) {
        return requireNonNull(locked.get(key)).versions();
    }

    private VersionWrites writes(ConfigKey key) {
        return new VersionWrites(changes, tables, key, requireNonNull(locked.get(key)));
    }
}
