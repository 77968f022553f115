package dev.muster.nacos.grpc;

import dev.muster.nacos.wire.Audits;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;

/**
 * How one type of unary request is served. The handler may throw to refuse it.
 *
 * @param blanks members that a refusal has too, because strict clients cannot read the reply type without them
 */
record RequestType(
        String name, String replyName, Guard<Fields> guard, Json.Writer blanks, RequestType.Handler handler) {
    RequestType(String name, String replyName, Guard<Fields> guard, Handler handler) {
        this(name, replyName, guard, out -> {}, handler);
    }

    boolean audited() {
        return Audits.covers(name, guard);
    }

    interface Handler {
        void handle(Session session, Fields request, Reply reply);
    }

    /** For the usual pair of names, {@code <stem>Request} and {@code <stem>Response}. */
    static RequestType of(String stem, Guard<Fields> guard, Handler handler) {
        return new RequestType(stem + "Request", stem + "Response", guard, handler);
    }
}
