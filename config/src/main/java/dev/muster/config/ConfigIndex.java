package dev.muster.config;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * All that a store serves from memory, at one moment. Immutable, so any thread may walk it while writes go on. A change,
 * a part of the configs and the size of that part each cost logarithmic time.
 *
 * @param configs the formal versions
 * @param grays the variants of the keys that have any, in the order of {@link Versions#grays}
 * @param namespaces those that were created, by id
 */
public record ConfigIndex(
        TreePMap<ConfigKey, Config> configs,
        TreePMap<ConfigKey, List<Config>> grays,
        TreePMap<String, Namespace> namespaces,
        TreePMap<Capacity.Scope, Capacity> capacities) {

    public static final ConfigIndex EMPTY =
            new ConfigIndex(TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), TreePMap.empty());

    /** Replicas refuse writes by this: do not change it. */
    public static final int MAX_GRAYS = 10;

    /** Of namespaces, and of capacities. Replicas do not check it, and a load may pass it. */
    static final int MAX_CATALOG_ENTRIES = 50_000;

    /** Appended to a name, this gives the first name that sorts after it. */
    private static final String NEXT = "\0";

    public Versions versions(ConfigKey key) {
        return new Versions(key, configs.get(key), grays.getOrDefault(key, List.of()));
    }

    /** As {@link Versions#servedTo}, and allocates nothing for a config without variants. */
    public @Nullable Config servedTo(ConfigKey key, String ip, String tag) {
        return grays.containsKey(key) ? versions(key).servedTo(ip, tag) : configs.get(key);
    }

    /** The formal versions of one namespace, by group and data id. */
    public NavigableMap<ConfigKey, Config> in(String namespace) {
        return configs.subMap(new ConfigKey(namespace, "", ""), true, new ConfigKey(namespace + NEXT, "", ""), false);
    }

    public NavigableMap<ConfigKey, Config> in(String namespace, String group) {
        return configs.subMap(
                new ConfigKey(namespace, group, ""), true, new ConfigKey(namespace, group + NEXT, ""), false);
    }

    /** The namespaces that hold a config, whether they were created or not. */
    public List<String> namespacesInUse() {
        List<String> used = new ArrayList<>();
        ConfigKey key = configs.ceilingKey(new ConfigKey("", "", ""));
        while (key != null) {
            used.add(key.namespace());
            key = configs.ceilingKey(new ConfigKey(key.namespace() + NEXT, "", ""));
        }
        return used;
    }

    public boolean hasNamespace(String id) {
        return id.equals(Namespace.PUBLIC) || namespaces.containsKey(id);
    }

    public Capacity capacity(Capacity.Scope scope) {
        return capacities.getOrDefault(scope, new Capacity(scope, 0, 0, 0, 0));
    }

    /** How many configs count against a quota. */
    public int usage(Capacity.Scope scope) {
        if (scope.equals(Capacity.Scope.EVERYTHING)) return configs.size();
        return (scope.kind() == Capacity.Kind.NAMESPACE ? in(scope.name()) : in(Namespace.PUBLIC, scope.name())).size();
    }

    /** Throws {@link ConfigRefusedException} if writing all of these would pass a capacity or {@link #MAX_GRAYS}. */
    public void checkRoom(List<Publication> publications) {
        if (capacities.isEmpty() && publications.stream().allMatch(one -> one.gray() == null)) return;
        ConfigIndex index = this;
        for (Publication publication : publications) {
            Versions versions = index.versions(publication.key());
            index.checkRoom(publication, versions);
            index = index.with(versions.with(publication.grayName(), publication.over(null, 0, 0)));
        }
    }

    /** Throws {@link ConfigRefusedException} if it would be one too many. */
    public void checkRoom(Namespace namespace) {
        checkRoom(namespaces, namespace.id(), "namespaces");
    }

    public void checkRoom(Capacity capacity) {
        checkRoom(capacities, capacity.scope(), "namespaces and groups with a capacity");
    }

    /** Replaces all that is served under the key. */
    public ConfigIndex with(Versions versions) {
        ConfigKey key = versions.key();
        Config formal = versions.formal();
        return new ConfigIndex(
                formal == null ? configs.minus(key) : configs.plus(key, formal),
                versions.grays().isEmpty() ? grays.minus(key) : grays.plus(key, versions.grays()),
                namespaces,
                capacities);
    }

    public ConfigIndex with(Namespace namespace) {
        return new ConfigIndex(configs, grays, namespaces.plus(namespace.id(), namespace), capacities);
    }

    public ConfigIndex withoutNamespace(String id) {
        return new ConfigIndex(configs, grays, namespaces.minus(id), capacities);
    }

    public ConfigIndex with(Capacity capacity) {
        return new ConfigIndex(configs, grays, namespaces, capacities.plus(capacity.scope(), capacity));
    }

    /** Every key that has a version of any kind. Takes time in proportion to their number. */
    public SortedSet<ConfigKey> keys() {
        SortedSet<ConfigKey> keys = new TreeSet<>(configs.keySet());
        keys.addAll(grays.keySet());
        return keys;
    }

    /** Gives each key of either index as it is here and in {@code after}, for {@link ConfigListeners#changed}. */
    public void compareWith(ConfigIndex after, BiConsumer<Versions, Versions> beforeAndAfter) {
        SortedSet<ConfigKey> keys = keys();
        keys.addAll(after.keys());
        for (ConfigKey key : keys) beforeAndAfter.accept(versions(key), after.versions(key));
    }

    private static <K> void checkRoom(TreePMap<K, ?> entries, K key, String what) {
        if (entries.size() >= MAX_CATALOG_ENTRIES && !entries.containsKey(key))
            throw new ConfigRefusedException("there can be at most " + MAX_CATALOG_ENTRIES + " " + what);
    }

    private void checkRoom(Publication publication, Versions versions) {
        ConfigKey key = publication.key();
        boolean creates = versions.named(publication.grayName()) == null;
        boolean formal = publication.gray() == null;
        if (creates && !formal && versions.grays().size() >= MAX_GRAYS) {
            throw new ConfigRefusedException(
                    "a config may have at most " + MAX_GRAYS + " gray variants; stop one first");
        }
        List<Capacity.Scope> scopes = new ArrayList<>();
        scopes.add(Capacity.Scope.EVERYTHING);
        scopes.add(new Capacity.Scope(Capacity.Kind.NAMESPACE, key.namespace()));
        if (key.namespace().equals(Namespace.PUBLIC)) scopes.add(new Capacity.Scope(Capacity.Kind.GROUP, key.group()));
        for (Capacity.Scope scope : scopes) {
            Capacity capacity = capacity(scope);
            if (capacity.maxSize() > 0 && publication.content().size() > capacity.maxSize()) {
                throw new ConfigRefusedException("'" + key.dataId() + "' has "
                        + publication.content().size() + " bytes, but the maxSize of " + scope.describe() + " is "
                        + capacity.maxSize());
            }
            if (creates && formal && capacity.quota() > 0 && usage(scope) >= capacity.quota()) {
                throw new ConfigRefusedException("no room for '" + key.dataId() + "': the quota of " + scope.describe()
                        + " is " + capacity.quota() + " configs");
            }
        }
    }
}
