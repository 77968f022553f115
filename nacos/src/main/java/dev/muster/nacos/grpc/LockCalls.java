package dev.muster.nacos.grpc;

import dev.muster.access.Action;
import dev.muster.access.Resource;
import dev.muster.locks.LockMachine;
import dev.muster.locks.Locks;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.NameRule;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** The request that takes or releases a lock. */
final class LockCalls {
    private static final String LOCK_TYPE = "NACOS_LOCK";
    private static final int MAX_KEY = 512;
    private static final Duration DEFAULT_LEASE = Duration.ofSeconds(30);
    private static final Duration MAX_LEASE = Duration.ofMinutes(30);

    private final Locks locks;

    LockCalls(Locks locks) {
        this.locks = locks;
    }

    /** The protocol gives a lock no namespace or group, so permissions find it in the default ones. */
    RequestType type() {
        return RequestType.of(
                "LockOperation",
                Guard.client(
                        Action.WRITE,
                        request -> new Resource(
                                Resource.Kind.LOCK, NameRule.DEFAULT_NAMESPACE, NameRule.DEFAULT_GROUP, key(request))),
                (session, request, reply) -> reply.after(operate(request), result -> {
                    if (result == LockMachine.Result.FULL)
                        throw Fault.UNAVAILABLE.because(Locks.MAX_LOCKS + " locks are held, which is the limit");
                    reply.ok(out -> out.writeBooleanField("result", result == LockMachine.Result.DONE));
                }));
    }

    private CompletableFuture<LockMachine.Result> operate(Fields request) {
        Fields lock = request.object("lockInstance");
        String type = lock.text("lockType", LOCK_TYPE);
        if (!type.equals(LOCK_TYPE)) throw Fields.invalid("lockType", LOCK_TYPE, type);
        String operation = request.required("lockOperationEnum");
        return switch (operation) {
            case "ACQUIRE" -> locks.acquire(key(request), leaseMs(lock));
            case "RELEASE" -> locks.release(key(request));
            default -> throw Fields.invalid("lockOperationEnum", "ACQUIRE or RELEASE", operation);
        };
    }

    /** A lease of 0 would grant a lock that the next caller gets too. */
    private static long leaseMs(Fields lock) {
        long asked = lock.has("expiredTime") ? lock.whole("expiredTime", Long.MIN_VALUE, Long.MAX_VALUE) : -1;
        return asked <= 0 ? DEFAULT_LEASE.toMillis() : Math.min(asked, MAX_LEASE.toMillis());
    }

    private static String key(Fields request) {
        String key = request.object("lockInstance").exact("key");
        if (key == null || key.isBlank()) throw Fields.missing("key");
        if (key.length() > MAX_KEY) throw Fields.invalid("key", "at most " + MAX_KEY + " characters", key);
        return key;
    }
}
