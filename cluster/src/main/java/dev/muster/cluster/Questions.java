package dev.muster.cluster;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.muster.cluster.wire.Question;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Asks all nodes for what only each of them knows, such as its own clients. Any thread; never blocks. */
public final class Questions {
    private static final int CHANNEL = 72;
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    /** Runs on an event loop, so it hands long work to another thread. An answer must fit a message between nodes. */
    public interface Answerer {
        CompletableFuture<ByteString> answer(ByteString question);
    }

    /**
     * What came back.
     *
     * @param given this node's answer first
     * @param missing why each of the other nodes gave none
     */
    public record Answers(Map<NodeAddress, ByteString> given, Map<NodeAddress, String> missing) {}

    private final NodeAddress self;
    private final @Nullable PeerTransport transport;
    private final Map<String, Answerer> answerers = new ConcurrentHashMap<>();

    /** A standalone node has no transport, and asks only itself. */
    public Questions(NodeAddress self, @Nullable PeerTransport transport) {
        this.self = self;
        this.transport = transport;
        if (transport != null) transport.onRequest(CHANNEL, (peer, request) -> answer(request));
    }

    public void serve(String topic, Answerer answerer) {
        if (answerers.putIfAbsent(topic, answerer) != null)
            throw new IllegalStateException(topic + " is served already");
    }

    /** Completes within 3 s of this node's own answer, and fails only if that does. */
    public CompletableFuture<Answers> askAll(String topic, ByteString question) {
        ByteString request =
                Question.newBuilder().setTopic(topic).setBody(question).build().toByteString();
        CompletableFuture<ByteString> own = answer(request);
        Map<NodeAddress, CompletableFuture<ByteString>> asked = new LinkedHashMap<>(Map.of(self, own));
        Map<NodeAddress, String> missing = new LinkedHashMap<>();
        if (transport != null) {
            for (Peer peer : transport.peers())
                asked.put(peer.address(), transport.request(peer.id(), Lane.BULK, CHANNEL, request, PATIENCE));
            for (AddressStatus status : transport.addresses())
                if (status.state() != AddressStatus.State.CONNECTED
                        && status.state() != AddressStatus.State.SELF
                        && !asked.containsKey(status.address())) missing.put(status.address(), "it is not connected");
        }
        return CompletableFuture.allOf(asked.values().toArray(CompletableFuture<?>[]::new))
                .handle((all, failure) -> collect(asked, missing))
                .thenCombine(own, (answers, unused) -> answers);
    }

    private static Answers collect(
            Map<NodeAddress, CompletableFuture<ByteString>> asked, Map<NodeAddress, String> missing) {
        Map<NodeAddress, ByteString> given = new LinkedHashMap<>();
        asked.forEach((address, answer) -> {
            try {
                given.put(address, answer.join());
            } catch (CompletionException e) {
                missing.put(address, Handlers.describe(e));
            }
        });
        return new Answers(given, missing);
    }

    private CompletableFuture<ByteString> answer(ByteString request) {
        try {
            var question = Question.parseFrom(request);
            Answerer answerer = answerers.get(question.getTopic());
            if (answerer == null)
                throw new IllegalStateException("it does not answer questions about " + question.getTopic());
            return answerer.answer(question.getBody());
        } catch (InvalidProtocolBufferException | RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }
}
