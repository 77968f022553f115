package dev.muster.server.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.access.accounts.Accounts;
import dev.muster.config.Capacity;
import dev.muster.config.Change;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.Dossier;
import dev.muster.config.Item;
import dev.muster.config.Namespace;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a store holds, as fingerprints, so that two stores of any size can be compared. Ids do not count, nor who made the
 * present version and when: a store that had the same version already keeps its own.
 */
final class Ledger {
    /** The kinds of thing, in the order in which they are counted. */
    enum Kind {
        CONFIG("config", "configs"),
        GRAY_VARIANT("gray variant", "gray variants"),
        NAMESPACE("namespace", "namespaces"),
        CAPACITY("capacity", "capacities"),
        USER("user", "users"),
        ROLE_BINDING("role binding", "role bindings"),
        PERMISSION("permission", "permissions");

        private final String one;
        private final String many;

        Kind(String one, String many) {
            this.one = one;
            this.many = many;
        }

        String count(long number) {
            return number + " " + (number == 1 ? one : many);
        }
    }

    /**
     * Names one thing.
     *
     * @param id a {@link ConfigKey} for a version, a {@link Capacity.Scope}, an account's row or a name
     */
    record Thing(Kind kind, Object id, String grayName) {
        Thing(Kind kind, Object id) {
            this(kind, id, "");
        }

        static Thing of(ConfigKey key, Config version) {
            return new Thing(version.gray() == null ? Kind.CONFIG : Kind.GRAY_VARIANT, key, version.grayName());
        }

        @Override
        public String toString() {
            return kind.one + " " + (grayName.isEmpty() ? "" : grayName + " of ") + describe(id);
        }
    }

    private static final long[] NO_HISTORY = {};

    private final Map<Thing, Long> things = new HashMap<>();
    private final Map<ConfigKey, long[]> histories = new HashMap<>();
    private long historyEntries;

    void add(Item item) {
        things.putAll(thingsIn(item));
        if (item instanceof Dossier dossier) {
            histories.put(
                    dossier.versions().key(),
                    dossier.history().stream()
                            .mapToLong(Ledger::fingerprint)
                            .sorted()
                            .toArray());
            historyEntries += dossier.history().size();
        }
    }

    void add(Accounts accounts) {
        things.putAll(thingsIn(accounts));
    }

    Map<Thing, Long> things() {
        return things;
    }

    boolean has(ConfigKey key, Change change) {
        return has(key, fingerprint(change));
    }

    boolean has(ConfigKey key, long change) {
        return Arrays.binarySearch(histories.getOrDefault(key, NO_HISTORY), change) >= 0;
    }

    boolean hasConfigs() {
        return things.keySet().stream().anyMatch(thing -> thing.kind == Kind.CONFIG);
    }

    @Override
    public String toString() {
        Map<Kind, Long> counts = things.keySet().stream()
                .collect(Collectors.groupingBy(Thing::kind, TreeMap::new, Collectors.counting()));
        String listed = Stream.concat(
                        counts.entrySet().stream().map(count -> count.getKey().count(count.getValue())),
                        Stream.of(historyEntries + (historyEntries == 1 ? " history entry" : " history entries"))
                                .filter(text -> historyEntries > 0))
                .collect(Collectors.joining(", "));
        return listed.isEmpty() ? "nothing" : listed;
    }

    static Map<Thing, Long> thingsIn(Item item) {
        if (item instanceof Namespace it)
            return Map.of(new Thing(Kind.NAMESPACE, it.id()), fingerprint(it.name(), it.description()));
        if (item instanceof Capacity it)
            return it.equals(noLimits(it.scope()))
                    ? Map.of()
                    : Map.of(new Thing(Kind.CAPACITY, it.scope()), fingerprint(it));
        Map<Thing, Long> versions = new HashMap<>();
        Dossier dossier = (Dossier) item;
        for (Config version : dossier.versions().all()) {
            versions.put(
                    Thing.of(dossier.versions().key(), version),
                    fingerprint(Config.md5Of(version.content()), version.attributes(), String.valueOf(version.gray())));
        }
        return versions;
    }

    static Map<Thing, Long> thingsIn(Accounts accounts) {
        Map<Thing, Long> rows = new HashMap<>();
        accounts.users()
                .forEach(user ->
                        rows.put(new Thing(Kind.USER, user.name()), fingerprint(user.passwordHash(), user.enabled())));
        accounts.bindings().forEach(binding -> rows.put(new Thing(Kind.ROLE_BINDING, binding), 0L));
        accounts.permissions().forEach(permission -> rows.put(new Thing(Kind.PERMISSION, permission), 0L));
        return rows;
    }

    /** The same as having no capacity. */
    static Capacity noLimits(Capacity.Scope scope) {
        return new Capacity(scope, 0, 0, 0, 0);
    }

    static String describe(Object id) {
        if (id instanceof ConfigKey key) return key.namespace() + "/" + key.group() + "/" + key.dataId();
        if (id instanceof Capacity.Scope scope)
            return "of " + scope.kind().name().toLowerCase(Locale.ROOT) + " '" + scope.name() + "'";
        if (id instanceof Accounts.Binding it) return it.role() + " of " + it.username();
        if (id instanceof Accounts.Permission it) return it.action() + " on " + it.resource() + " for " + it.role();
        return id.toString();
    }

    static long fingerprint(Change change) {
        return fingerprint(change.mark(), Config.md5Of(change.config().content()), change.author());
    }

    private static long fingerprint(Object... parts) {
        UUID digest = UUID.nameUUIDFromBytes(List.of(parts).toString().getBytes(UTF_8));
        return digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
    }
}
