package dev.muster.naming.distro;

import dev.muster.naming.Change.Cause;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceKey;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Every origin's registrations in one shard, and the rule for those that are held: an instance is superseded when the
 * same service, cluster and endpoint is registered on a live connection, or lately was, by a newer registration. Each
 * node applies the rule to its own copy, so none drops the old instance before it has the new one.
 */
final class RegistrationShard {
    /** Longer than it takes to notice that a node is down, in which time its client may come and go elsewhere. */
    private static final long DEPARTURE_MS = 10_000;

    /** Of the instances in all departures but the oldest and the latest, which may be large batches. */
    private static final int MAX_DEPARTED = 1024;

    private record Address(ServiceName service, InstanceKey key) {
        Address(ServiceName service, Instance instance) {
            this(service, instance.key());
        }
    }

    private record Departure(ServiceName service, List<InstanceKey> keys, long stamp, long timeMs) {}

    private final int index;
    private final Registry registry;
    private final ScanSchedule schedule;
    private final Map<Registration, Registration> registrations = new HashMap<>();
    private final Deque<Departure> departures = new ArrayDeque<>(0);
    private int departed;
    private boolean mayHold;

    RegistrationShard(int index, Registry registry, ScanSchedule schedule) {
        this.index = index;
        this.registry = registry;
        this.schedule = schedule;
    }

    Collection<Registration> all() {
        return registrations.keySet();
    }

    /** The registration with this key; a new one is empty, and is not kept until it is {@link #set}. */
    Registration find(Origin origin, long connection, ServiceName service) {
        var key = new Registration(origin, connection, service);
        return registrations.getOrDefault(key, key);
    }

    /** The one place where a registration changes. */
    void set(
            Registration registration,
            List<Instance> instances,
            long stamp,
            long releasedUntilMs,
            Cause cause,
            long nowMs) {
        Origin origin = registration.origin;
        boolean existed = !registration.instances.isEmpty();
        origin.hashes[index] -= registration.digest();
        registration.instances = instances;
        registration.stamp = stamp;
        registration.releasedUntilMs = releasedUntilMs;
        origin.hashes[index] += registration.digest();
        if (existed && instances.isEmpty()) {
            registrations.remove(registration);
            origin.registrations--;
        } else if (!existed && !instances.isEmpty()) {
            registrations.put(registration, registration);
            origin.registrations++;
        }
        registration.service = registry.put(registration.service, registration, instances, cause);
        if (!instances.isEmpty() && (mayHold || registration.isHeld())) settleSoon(nowMs);
    }

    /** Notes the instances that a live connection is about to give up. */
    void depart(Registration registration, List<Instance> next, long nowMs) {
        if (registration.isHeld() || beginsWithKeysOf(next, registration.instances)) return;
        Set<InstanceKey> staying = next.stream().map(Instance::key).collect(Collectors.toSet());
        List<Instance> gone = new ArrayList<>(registration.instances);
        gone.removeIf(instance -> staying.contains(instance.key()));
        if (!gone.isEmpty()) depart(registration.service, gone, registration.stamp, nowMs);
    }

    void depart(ServiceName service, List<Instance> instances, long stamp, long nowMs) {
        while (!departures.isEmpty() && departed - departures.getFirst().keys.size() >= MAX_DEPARTED)
            forgetOldestDeparture();
        departures.add(
                new Departure(service, instances.stream().map(Instance::key).toList(), stamp, nowMs));
        departed += instances.size();
        schedule.dueBy(index, nowMs + 2 * DEPARTURE_MS);
    }

    private static boolean beginsWithKeysOf(List<Instance> instances, List<Instance> start) {
        if (instances.size() < start.size()) return false;
        for (int i = 0; i < start.size(); i++) {
            if (!instances.get(i).hasKeyOf(start.get(i))) return false;
        }
        return true;
    }

    private void forgetOldestDeparture() {
        departed -= departures.removeFirst().keys.size();
    }

    void settleSoon(long nowMs) {
        mayHold = true;
        schedule.dueBy(index, nowMs);
    }

    /** Removes what is held and has expired or been superseded. Returns the number of registrations looked at. */
    int settle(long nowMs) {
        int work = mayHold ? registrations.size() + departed : 0;
        if (mayHold) settleHeld(nowMs);
        while (!departures.isEmpty() && departures.getFirst().timeMs <= nowMs - DEPARTURE_MS) forgetOldestDeparture();
        if (!departures.isEmpty()) schedule.dueBy(index, nowMs + DEPARTURE_MS);
        return work;
    }

    private void settleHeld(long nowMs) {
        List<Registration> held =
                registrations.keySet().stream().filter(Registration::isHeld).toList();
        Map<Address, Long> successors = successors(held, nowMs);
        boolean holding = false;
        for (Registration registration : held) {
            List<Instance> kept =
                    new ArrayList<>(registration.heldUntilMs() > nowMs ? registration.instances : List.of());
            kept.removeIf(instance ->
                    successors.getOrDefault(new Address(registration.service, instance), 0L) > registration.stamp);
            if (kept.size() < registration.instances.size()) {
                Cause cause = whyDropped(registration, successors, nowMs);
                set(registration, List.copyOf(kept), registration.stamp, registration.releasedUntilMs, cause, nowMs);
            }
            if (!kept.isEmpty()) {
                holding = true;
                schedule.dueBy(index, registration.heldUntilMs());
            }
        }
        mayHold = holding;
    }

    private static Cause whyDropped(Registration held, Map<Address, Long> successors, long nowMs) {
        if (held.heldUntilMs() <= nowMs)
            return held.isReleased() ? Cause.CLIENT_DID_NOT_RETURN : Cause.OWNER_NODE_UNREACHABLE;
        boolean moved = held.instances.stream()
                .anyMatch(
                        instance -> successors.getOrDefault(new Address(held.service, instance), 0L) == Long.MAX_VALUE);
        return moved ? Cause.CLIENT_MOVED : Cause.DEREGISTERED;
    }

    /** For each address, the stamp below which a held registration of it is superseded. */
    private Map<Address, Long> successors(List<Registration> held, long nowMs) {
        Set<ServiceName> services =
                held.stream().map(registration -> registration.service).collect(Collectors.toSet());
        Map<Address, Long> successors = new HashMap<>();
        for (Registration live : registrations.keySet()) {
            if (live.isHeld() || !services.contains(live.service)) continue;
            live.instances.forEach(instance -> successors.put(new Address(live.service, instance), Long.MAX_VALUE));
        }
        for (Departure departure : departures) {
            if (departure.timeMs <= nowMs - DEPARTURE_MS || !services.contains(departure.service)) continue;
            departure.keys.forEach(
                    key -> successors.merge(new Address(departure.service, key), departure.stamp, Math::max));
        }
        return successors;
    }
}
