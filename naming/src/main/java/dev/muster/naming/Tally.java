package dev.muster.naming;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Running totals over all services, so that nothing has to walk them. Guarded by the registry's lock, but for reading the bytes. */
final class Tally {
    private static final int SERVICE_BYTES = 400;

    private final AtomicLong ephemeralBytes = new AtomicLong();
    private int ephemeral;
    private int unhealthyEphemeral;
    private int persistent;
    private int unhealthyPersistent;
    private int overrides;

    /** {@code sign} is 1 for what comes and -1 for what goes. */
    void count(List<Instance> instances, int sign) {
        ephemeral += sign * instances.size();
        for (int i = 0; i < instances.size(); i++) {
            ephemeralBytes.addAndGet((long) sign * instances.get(i).heapBytes());
            if (!instances.get(i).healthy()) unhealthyEphemeral += sign;
        }
    }

    /** With one instance in each, the services take as much as their instances. */
    void count(Service service, int sign) {
        if (service.ephemeralCount > 0)
            ephemeralBytes.addAndGet(
                    (long) sign * (SERVICE_BYTES + service.name.name().length()));
    }

    void count(StoredService stored, int sign) {
        persistent += sign * stored.instances().size();
        unhealthyPersistent += sign * stored.unhealthy();
        overrides += sign * stored.overrides().size();
    }

    long ephemeralBytes() {
        return ephemeralBytes.get();
    }

    Census census(int services) {
        return new Census(
                services,
                ephemeral - unhealthyEphemeral,
                unhealthyEphemeral,
                persistent - unhealthyPersistent,
                unhealthyPersistent,
                overrides);
    }
}
