package dev.muster.etcd.rpc;

import com.google.protobuf.Message;
import dev.muster.grpc.Status;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * One method of a service.
 *
 * @param path as gRPC names it
 * @param routes in the JSON gateway, after the version
 * @param response an empty one
 * @param streams whether it may send more than one response
 */
public record Method<Q extends Message>(
        String path, List<String> routes, Q request, Message response, boolean streams, Function<Rpc, Inbox<Q>> open) {
    /** Takes the requests of one call. What it throws ends the call. */
    public interface Inbox<Q> {
        void take(Q request);

        /** The client will send no more. */
        void last();
    }

    public static <Q extends Message> Method<Q> unary(
            String path, Q request, Message response, BiConsumer<Rpc, Q> handler, String... routes) {
        return new Method<>(path, List.of(routes), request, response, false, rpc -> new One<>(rpc, handler));
    }

    /** One request, and many responses. */
    public static <Q extends Message> Method<Q> streaming(
            String path, Q request, Message response, BiConsumer<Rpc, Q> handler, String route) {
        return new Method<>(path, List.of(route), request, response, true, rpc -> new One<>(rpc, handler));
    }

    public static <Q extends Message> Method<Q> twoWay(
            String path, Q request, Message response, Function<Rpc, Inbox<Q>> open, String route) {
        return new Method<>(path, List.of(route), request, response, true, open);
    }

    private static final class One<Q> implements Inbox<Q> {
        private final Rpc rpc;
        private final BiConsumer<Rpc, Q> handler;
        private boolean taken;

        One(Rpc rpc, BiConsumer<Rpc, Q> handler) {
            this.rpc = rpc;
            this.handler = handler;
        }

        @Override
        public void take(Q request) {
            if (taken) return;
            taken = true;
            handler.accept(rpc, request);
        }

        @Override
        public void last() {
            if (!taken) throw Status.INTERNAL.because("the call needs one request");
        }
    }
}
