package dev.muster.naming.distro;

import dev.muster.naming.Instance;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that one client connection has in one service. To save memory it is its own key: run, connection and service. */
final class Registration implements Registry.Holder, Comparable<Registration> {
    final Origin origin;
    final long connection;
    /** Only ever replaced by an equal name. */
    ServiceName service;
    /** Empty once deleted. */
    List<Instance> instances = List.of();
    /** The owner's hybrid clock at the last change. */
    long stamp;

    volatile long releasedUntilMs = ScanSchedule.NEVER;
    /** The origin's repair during which this was last heard of. */
    int confirmedIn;

    Registration(Origin origin, long connection, ServiceName service) {
        this.origin = origin;
        this.connection = connection;
        this.service = service;
    }

    boolean isReleased() {
        return releasedUntilMs != ScanSchedule.NEVER;
    }

    /** Whether no connection is known to stand behind it, so that it is only kept for its client to return. */
    boolean isHeld() {
        return heldUntilMs() != ScanSchedule.NEVER;
    }

    @Override
    public boolean isConnection() {
        return true;
    }

    /** Unlike the other methods, safe from any thread. */
    @Override
    public boolean isLeaving() {
        return origin.draining || isHeld();
    }

    long heldUntilMs() {
        return Math.min(releasedUntilMs, origin.heldUntilMs);
    }

    /** The stamp stands for the content; the size shows a copy from which superseded instances were taken. */
    long digest() {
        return instances.isEmpty() || isReleased() ? 0 : Shards.mix(stamp, instances.size());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Registration that
                && origin.run == that.origin.run
                && connection == that.connection
                && service.equals(that.service);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(Shards.mix(origin.run + connection, service.hashCode()));
    }

    /** Lets a hash map cope with service names that collide. */
    @Override
    public int compareTo(Registration other) {
        if (origin.run != other.origin.run) return Long.compare(origin.run, other.origin.run);
        return connection != other.connection
                ? Long.compare(connection, other.connection)
                : service.compareTo(other.service);
    }
}
