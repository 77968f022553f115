package dev.muster.etcd.port;

import dev.muster.etcd.rpc.Method;
import dev.muster.etcd.rpc.Rpc;
import dev.muster.etcd.store.EtcdError;
import dev.muster.grpc.Intake;
import dev.muster.grpc.Status;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Bounds, for one event loop, the calls that are served without a user while auth is on: in size, number and time. */
final class Strangers {
    static final int MAX_CALLS = 2048;

    private static final int MAX_REQUEST_BYTES = 16 * 1024;
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** Clients ask for the members to find out where to log in, and expect a watch to be refused in a message. */
    private static final Set<String> PATHS =
            Set.of("/etcdserverpb.Auth/Authenticate", "/etcdserverpb.Cluster/MemberList", "/etcdserverpb.Watch/Watch");

    private record Visit(Rpc rpc, long startedNanos) {}

    private final Intake intake = new Intake(MAX_REQUEST_BYTES, (long) MAX_REQUEST_BYTES * MAX_CALLS);
    private final Deque<Visit> visits = new ArrayDeque<>();

    static boolean mayCall(Method<?> method) {
        return PATHS.contains(method.path());
    }

    Intake intake() {
        return intake;
    }

    /** The oldest makes room, so calls that stall cannot keep out a login. */
    void add(Rpc rpc) {
        if (visits.size() == MAX_CALLS) visits.removeIf(visit -> visit.rpc.isOver());
        if (visits.size() == MAX_CALLS) visits.remove().rpc.fail(EtcdError.TOO_MANY_REQUESTS.exception());
        visits.add(new Visit(rpc, System.nanoTime()));
    }

    void endOld() {
        while (!visits.isEmpty() && System.nanoTime() - visits.element().startedNanos > PATIENCE_NANOS)
            visits.remove().rpc.fail(Status.UNAVAILABLE.because("a call without a user may last 30 s"));
    }
}
