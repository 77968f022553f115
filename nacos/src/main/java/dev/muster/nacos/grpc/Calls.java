package dev.muster.nacos.grpc;

import dev.muster.grpc.Call;
import dev.muster.grpc.Intake;
import dev.muster.grpc.Status;
import dev.muster.grpc.StatusException;
import dev.muster.nacos.wire.Refusal;
import io.vertx.core.http.HttpServerRequest;

/** Opens gRPC calls that tell a {@link Refusal} as their status. */
public final class Calls {
    private Calls() {}

    static Call open(HttpServerRequest request, Intake intake) {
        return new Call(request, intake, Calls::statusOf);
    }

    /** Ends a call unread, with a status whose text clients log. */
    public static void refuse(HttpServerRequest request, Intake intake, Refusal refusal) {
        open(request, intake).fail(statusOf(refusal));
    }

    private static StatusException statusOf(RuntimeException failure) {
        Refusal refusal = Refusal.of(failure);
        Status status = switch (refusal.fault()) {
            case TOO_LARGE, UNAVAILABLE -> Status.RESOURCE_EXHAUSTED;
            case DENIED -> Status.PERMISSION_DENIED;
            case UNSUPPORTED -> Status.UNIMPLEMENTED;
            default -> Status.INTERNAL;
        };
        return status.because(refusal.reason());
    }
}
