package dev.muster.nacos.grpc;

import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.Guard;
import io.vertx.core.Context;
import java.util.List;

/** The request types that are about neither naming nor configuration. */
final class Extra {
    private Extra() {}

    static List<RequestType> types(Context context, Backend backend) {
        return List.of(RequestType.of("HealthCheck", Guard.open(), (session, request, reply) -> reply.ok()));
    }
}
