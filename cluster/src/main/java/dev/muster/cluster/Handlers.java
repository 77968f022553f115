package dev.muster.cluster;

import com.google.protobuf.ByteString;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands what arrives to the handler of its channel. A handler's failure never harms the connection. */
final class Handlers {
    private static final Logger logger = LoggerFactory.getLogger(Handlers.class);
    private static final int MAX_FAILURE_CHARS = 4096;

    final Map<Integer, BiConsumer<Peer, ByteString>> messages = new ConcurrentHashMap<>();
    final Map<Integer, BiFunction<Peer, ByteString, CompletionStage<ByteString>>> requests = new ConcurrentHashMap<>();

    static <H> void register(Map<Integer, H> handlers, int channel, H handler) {
        Frame.checkChannel(channel);
        if (handlers.putIfAbsent(channel, handler) != null) {
            throw new IllegalStateException("channel " + channel + " already has a handler");
        }
    }

    void dispatch(Connection connection, Peer sender, Frame frame) {
        if (frame.type() == Frame.REQUEST) {
            var unused = answer(sender, frame)
                    .whenComplete((reply, failure) -> reply(connection, frame.callId(), reply, failure));
            return;
        }
        var handler = messages.get(frame.channel());
        if (handler != null) {
            try {
                handler.accept(sender, frame.payload());
            } catch (RuntimeException e) {
                logger.error(
                        "A message from {} on channel {} could not be handled", sender.address(), frame.channel(), e);
            }
        }
    }

    private CompletionStage<ByteString> answer(Peer sender, Frame request) {
        var handler = requests.get(request.channel());
        try {
            if (handler == null) {
                throw new IllegalStateException("the node does not serve channel " + request.channel());
            }
            return handler.apply(sender, request.payload());
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private static void reply(
            Connection connection, long callId, @Nullable ByteString reply, @Nullable Throwable failure) {
        if (reply == null) {
            fail(connection, callId, describe(failure));
        } else if (reply.size() > PeerTransport.MAX_MESSAGE_BYTES) {
            fail(connection, callId, "the reply of " + reply.size() + " bytes is over the limit between nodes");
        } else if (connection.send(new Frame(Frame.REPLY, 0, callId, reply)) == SendResult.FULL) {
            fail(connection, callId, "the reply was dropped because too many others are still unread");
        }
    }

    static String describe(@Nullable Throwable failure) {
        if (failure == null) return "the handler gave no reply";
        Throwable cause = Failures.unwrap(failure);
        return Objects.toString(cause.getMessage(), cause.toString());
    }

    private static void fail(Connection connection, long callId, String why) {
        String text = why.substring(0, Math.min(why.length(), MAX_FAILURE_CHARS));
        connection.sendUrgent(new Frame(Frame.FAILURE, 0, callId, ByteString.copyFromUtf8(text)));
    }
}
