package dev.muster.naming;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The one view of all services that readers see, merged from the ephemeral and the stored instances. Any thread.
 * Writers hold a lock for constant time; a reader takes it only to build the first image after a change.
 */
public final class Registry {
    /** How long a service with no instance and no settings stays listed. */
    static final long EMPTY_SERVICE_MS = 60_000;

    /** They count against no quota, so beyond this the one that has been empty for longest goes early. */
    static final int MAX_EMPTY_SERVICES = 50_000;

    /** Whoever keeps some ephemeral instances of a service alive; told apart by {@code equals}. */
    public interface Holder {
        /** Whether it is a client's connection, and not an instance that sends heartbeats. */
        default boolean isConnection() {
            return false;
        }

        /** Whether its client is expected to register elsewhere. Where that has happened, only the successor is listed. */
        default boolean isLeaving() {
            return false;
        }
    }

    /**
     * Hears services come and go, in the order in which they do. It is called under the registry's lock, so it must
     * neither block nor write. A service goes when it is deleted, or a minute after it became empty.
     */
    public interface DirectoryListener {
        void appeared(ServiceName service);

        void disappeared(ServiceName service);
    }

    /** Called after the change is visible, on the writer's thread; must not block. */
    public interface Listener {
        void changed(ServiceName service, int instanceCount);
    }

    private final LongSupplier clockMs;
    private final Listener listener;
    private final Map<ServiceName, Service> services = new ConcurrentHashMap<>();
    private final NavigableSet<ServiceName> names = new ConcurrentSkipListSet<>();
    private final Map<ServiceName, Long> emptySinceMs = new LinkedHashMap<>();
    private final LongSupplier ephemeralQuotaBytes;
    private final List<DirectoryListener> directoryListeners = new CopyOnWriteArrayList<>();
    private final Timeline timeline = new Timeline();
    private final Tally tally = new Tally();
    private long lastImageVersion;

    public Registry(LongSupplier clockMs, Listener listener, LongSupplier ephemeralQuotaBytes) {
        this.ephemeralQuotaBytes = ephemeralQuotaBytes;
        this.clockMs = clockMs;
        this.listener = listener;
    }

    public boolean exists(ServiceName name) {
        return services.containsKey(name);
    }

    /** Whether the service has had an instance since this node last came to know it. */
    boolean hasHadInstances(ServiceName name) {
        Service service = services.get(name);
        return service != null && service.hasHadInstances;
    }

    /** Add the listener before reading {@link #services}, and nothing is missed. */
    public void addListener(DirectoryListener added) {
        directoryListeners.add(added);
    }

    /** An unknown service has an empty image. */
    public ServiceImage image(ServiceName name) {
        Service service = services.get(name);
        if (service == null) return ServiceImage.EMPTY;
        ServiceImage image = service.image;
        return image != null ? image : rebuild(service);
    }

    /** Like {@link #image}, but throws {@link NamingException} for an unknown service. */
    public ServiceImage existing(ServiceName name) {
        if (!exists(name)) throw new NamingException(NamingException.Reason.NO_SUCH_SERVICE, name + " does not exist");
        return image(name);
    }

    /** The same instances as in the service's image, but each once for every holder that has it. */
    public synchronized List<Listing> listings(ServiceName name) {
        Service service = services.get(name);
        if (service == null) return List.of();
        List<Listing> listings = new ArrayList<>(service.size());
        service.forEachEphemeral((holder, instance) -> listings.add(new Listing(instance, holder)));
        service.stored.instances().values().forEach(instance -> listings.add(new Listing(instance, null)));
        return listings;
    }

    /** Takes constant time, where an image may have to be built. */
    public synchronized boolean hasInstances(ServiceName name) {
        Service service = services.get(name);
        return service != null && service.size() > 0;
    }

    /** About what the ephemeral instances and their services take in memory. Takes no lock. */
    public long ephemeralBytes() {
        return tally.ephemeralBytes();
    }

    public long ephemeralQuotaBytes() {
        return ephemeralQuotaBytes.getAsLong();
    }

    public synchronized Census census() {
        return tally.census(services.size());
    }

    /** The recent changes that this node saw, oldest first, also of a service that is gone. */
    public synchronized List<Change> timeline(ServiceName name) {
        return timeline.of(name);
    }

    /** A live, sorted view. Walking it takes no lock; its {@code size} walks it. */
    public NavigableSet<ServiceName> services(String namespace) {
        return Collections.unmodifiableNavigableSet(names.subSet(
                new ServiceName(namespace, "", ""), true, new ServiceName(namespace + '\0', "", ""), false));
    }

    /** As {@link #services(String)}, for one group. */
    public NavigableSet<ServiceName> services(String namespace, String group) {
        return Collections.unmodifiableNavigableSet(names.subSet(
                new ServiceName(namespace, group, ""), true, new ServiceName(namespace, group + '\0', ""), false));
    }

    /** As {@link #services(String)}, for all namespaces. */
    public NavigableSet<ServiceName> services() {
        return Collections.unmodifiableNavigableSet(names);
    }

    /**
     * Throws {@link NamingException} if this node cannot take these ephemeral instances from a client. A full node takes
     * those that only replace what the client has, or what is held for its return.
     */
    synchronized void admit(ServiceName name, List<Instance> instances, Predicate<Holder> isClient) {
        checkKind(name, true);
        long quotaBytes = ephemeralQuotaBytes();
        long bytes = heapBytes(instances);
        if (tally.ephemeralBytes() + bytes > quotaBytes && bytes > replacedBytes(name, instances, isClient)) {
            throw new NamingException(
                    NamingException.Reason.FULL,
                    "ephemeral instances would take more than " + quotaBytes + " bytes; raise the heap");
        }
    }

    private long replacedBytes(ServiceName name, List<Instance> instances, Predicate<Holder> isClient) {
        Service service = services.get(name);
        if (service == null) return 0;
        Set<InstanceKey> keys = instances.stream().map(Instance::key).collect(Collectors.toSet());
        return service.ephemeral.entrySet().stream()
                .filter(held -> held.getKey().isLeaving() || isClient.test(held.getKey()))
                .flatMap(held -> held.getValue().stream())
                .filter(instance -> keys.contains(instance.key()))
                .mapToLong(Instance::heapBytes)
                .sum();
    }

    /** Throws {@link NamingException} if the service has instances of the other kind. */
    public synchronized void checkKind(ServiceName name, boolean ephemeral) {
        Service service = services.get(name);
        if (service == null) return;
        if (ephemeral && !service.stored.instances().isEmpty()) {
            throw NamingException.invalid(name + " has persistent instances, so it cannot take an ephemeral one");
        }
        if (!ephemeral && service.ephemeralCount > 0) {
            throw NamingException.invalid(name + " has ephemeral instances, so it cannot take a persistent one");
        }
    }

    /**
     * Replaces what {@code holder} has in the service; an empty list removes it.
     *
     * @return a name equal to the one given, which callers should keep instead so that one copy is shared
     */
    public ServiceName put(ServiceName name, Holder holder, List<Instance> instances, Change.Cause cause) {
        Service service;
        int size;
        synchronized (this) {
            if (instances.isEmpty() && !exists(name)) return name;
            service = findOrCreate(name);
            List<Instance> before = Objects.requireNonNullElse(
                    instances.isEmpty() ? service.ephemeral.remove(holder) : service.ephemeral.put(holder, instances),
                    List.of());
            if (before.equals(instances)) return service.name;
            tally.count(service, -1);
            service.ephemeralCount += instances.size() - before.size();
            tally.count(service, 1);
            tally.count(before, -1);
            tally.count(instances, 1);
            timeline.add(service.name, before, instances, cause, System.currentTimeMillis());
            size = touch(service);
        }
        listener.changed(service.name, size);
        return service.name;
    }

    /** Replaces the part of the service that lives on the log. */
    public void putStored(ServiceName name, StoredService stored) {
        int size;
        synchronized (this) {
            Service service = findOrCreate(name);
            tally.count(service.stored, -1);
            tally.count(stored, 1);
            service.stored = stored;
            size = touch(service);
        }
        listener.changed(name, size);
    }

    /** Adds to the timeline what {@link #putStored} is about to show. */
    public synchronized void note(ServiceName name, Change change) {
        timeline.add(name, change);
    }

    /** As {@link #note(ServiceName, Change)}, for instances that replace others. */
    public synchronized void note(
            ServiceName name, List<Instance> before, List<Instance> after, Change.Cause cause, long timeMs) {
        timeline.add(name, before, after, cause, timeMs);
    }

    /** Forgets the service now if it has no instance and no settings. */
    public synchronized void dropIfEmpty(ServiceName name) {
        if (emptySinceMs.remove(name) == null) return;
        services.remove(name);
        names.remove(name);
        for (DirectoryListener each : directoryListeners) each.disappeared(name);
    }

    /** Forgets the services that have been empty for long enough. */
    synchronized void sweep() {
        long emptiedBy = clockMs.getAsLong() - EMPTY_SERVICE_MS;
        emptySinceMs.entrySet().stream()
                .takeWhile(empty -> empty.getValue() <= emptiedBy)
                .map(Map.Entry::getKey)
                .toList()
                .forEach(this::dropIfEmpty);
    }

    private static long heapBytes(List<Instance> instances) {
        long bytes = 0;
        for (Instance instance : instances) bytes += instance.heapBytes();
        return bytes;
    }

    private Service findOrCreate(ServiceName name) {
        Service service = services.get(name);
        if (service == null) {
            service = new Service(
                    new ServiceName(name.namespace().intern(), name.group().intern(), name.name()));
            services.put(service.name, service);
            names.add(service.name);
            for (DirectoryListener each : directoryListeners) each.appeared(service.name);
        }
        return service;
    }

    private int touch(Service service) {
        service.image = null;
        if (!service.hasHadInstances && service.size() > 0) service.hasHadInstances = true;
        if (service.ephemeralCount == 0 && service.stored.isEmpty()) {
            emptySinceMs.putIfAbsent(service.name, clockMs.getAsLong());
            if (emptySinceMs.size() > MAX_EMPTY_SERVICES)
                dropIfEmpty(emptySinceMs.keySet().iterator().next());
        } else {
            emptySinceMs.remove(service.name);
        }
        return service.size();
    }

    private synchronized ServiceImage rebuild(Service service) {
        ServiceImage image = service.image;
        if (image != null) return image;
        // Identical instances from several holders are listed once.
        Set<Instance> instances = new LinkedHashSet<>(2 * service.size());
        service.forEachEphemeral((holder, instance) -> instances.add(instance));
        instances.addAll(service.stored.instances().values());
        image = new ServiceImage(List.copyOf(instances), service.stored, ++lastImageVersion);
        service.image = image;
        return image;
    }
}
