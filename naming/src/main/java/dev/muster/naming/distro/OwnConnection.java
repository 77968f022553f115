package dev.muster.naming.distro;

import dev.muster.naming.NamingException;
import dev.muster.naming.Registry;
import java.util.ArrayList;
import java.util.List;

/** What {@link Distro} notes of one connection to this node. Use it from one thread at a time. */
public final class OwnConnection {
    private final long number;

    /** Some may have been deleted since. A map by service would add a tenth to the memory of an instance. */
    private final List<Registration> registrations = new ArrayList<>();

    private final int maxInstances;
    private int instances;

    public OwnConnection(long number, int maxInstances) {
        this.number = number;
        this.maxInstances = maxInstances;
    }

    public long number() {
        return number;
    }

    public boolean has(Registry.Holder holder) {
        return holder instanceof Registration registration
                && registration.connection == number
                && registrations.contains(registration);
    }

    void checkRoom(int more) {
        if (instances + more <= maxInstances) return;
        throw NamingException.invalid(
                "this connection would hold %d instances; muster.naming.max-instances-per-client is %d"
                        .formatted(instances + more, maxInstances));
    }

    /** The registration has been written, and before that it {@code had} so many instances. */
    void wrote(Registration registration, int had) {
        instances += registration.instances.size() - had;
        if (had == 0 && !registration.instances.isEmpty()) registrations.add(registration);
        // At least half of them go, so the walks cost a constant for each write.
        if (registrations.size() > 2L * instances) registrations.removeIf(OwnConnection::isDeleted);
    }

    /** Returns the registrations that are left, and forgets them. */
    List<Registration> takeAll() {
        registrations.removeIf(OwnConnection::isDeleted);
        List<Registration> left = List.copyOf(registrations);
        registrations.clear();
        instances = 0;
        return left;
    }

    private static boolean isDeleted(Registration registration) {
        return registration.instances.isEmpty();
    }
}
