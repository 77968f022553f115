package dev.muster.nacos.grpc;

import dev.muster.nacos.wire.Fields;

/** How one type of unary request is served. The handler may throw to refuse it. */
record RequestType(String name, String replyName, RequestType.Handler handler) {
    interface Handler {
        void handle(Session session, Fields request, Reply reply);
    }

    /** For the usual pair of names, {@code <stem>Request} and {@code <stem>Response}. */
    static RequestType of(String stem, Handler handler) {
        return new RequestType(stem + "Request", stem + "Response", handler);
    }
}
