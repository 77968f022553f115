package dev.muster.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.protobuf.ByteString;
import dev.muster.cluster.PeerException.Kind;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MessagingTest extends Nodes {
    private static final ByteString TEXT = ByteString.copyFromUtf8("text");

    private Node one;
    private Node two;

    @BeforeEach
    void connectTwo() throws IOException {
        one = start(1);
        two = start(2);
        connect(one, two);
    }

    @Test
    void eachThreadsMessagesArriveOnceAndInOrder() {
        var received = new ConcurrentLinkedQueue<String>();
        two.transport().onMessage(255, (from, message) -> received.add(from.id() + " " + message.toStringUtf8()));
        List<String> senders = List.of("a", "b", "c");
        senders.parallelStream()
                .forEach(sender -> IntStream.range(0, 5000)
                        .forEach(i -> assertThat(one.transport()
                                        .send(two.id(), Lane.CONTROL, 255, ByteString.copyFromUtf8(sender + i)))
                                .isEqualTo(SendResult.QUEUED)));

        eventually(() -> received.size() == 15_000);
        for (String sender : senders) {
            String prefix = one.id() + " " + sender;
            assertThat(received.stream()
                            .filter(message -> message.startsWith(prefix))
                            .toList())
                    .isEqualTo(
                            IntStream.range(0, 5000).mapToObj(i -> prefix + i).toList());
        }
    }

    @Test
    void requestsOfEverySizeAreAnswered() {
        two.transport().onRequest(1, (from, request) -> completedFuture(request));
        for (int size : new int[] {0, 1, 70_000, PeerTransport.MAX_MESSAGE_BYTES}) {
            byte[] bytes = new byte[size];
            new Random(size).nextBytes(bytes);
            ByteString rope = ByteString.copyFrom(bytes, 0, size / 2)
                    .concat(ByteString.copyFrom(bytes, size / 2, size - size / 2));
            assertThat(one.transport()
                            .request(two.id(), Lane.BULK, 1, rope, PATIENCE)
                            .join()
                            .equals(rope))
                    .isTrue();
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> one.transport()
                        .send(
                                two.id(),
                                Lane.BULK,
                                1,
                                ByteString.copyFrom(new byte[PeerTransport.MAX_MESSAGE_BYTES + 1])))
                .withMessageContaining("over the limit");
    }

    @Test
    void failuresSayWhetherTheRequestWasSent() {
        two.transport().onRequest(1, (from, request) -> {
            throw new IllegalStateException("no such thing");
        });
        two.transport().onRequest(2, (from, request) -> new CompletableFuture<>());

        assertThat(failure(ask(two.id(), 1, PATIENCE), Kind.FAILED)).hasMessage("no such thing");
        assertThat(failure(ask(two.id(), 9, PATIENCE), Kind.FAILED)).hasMessageContaining("channel 9");
        failure(ask(two.id(), 2, Duration.ofMillis(50)), Kind.TIMED_OUT);
        failure(ask(NodeId.random(), 2, PATIENCE), Kind.UNREACHABLE);
        assertThat(one.events()).containsExactly("up");

        CompletableFuture<ByteString> unanswered = ask(two.id(), 2, PATIENCE);
        two.transport().close();
        failure(unanswered, Kind.LOST);
        assertThat(one.transport().send(two.id(), Lane.CONTROL, 1, TEXT)).isEqualTo(SendResult.UNREACHABLE);
    }

    @Test
    void aFullBulkLaneRefusesMoreAndLeavesTheControlLaneFree() {
        var bulkReceived = new AtomicInteger();
        two.transport().onMessage(1, (from, message) -> bulkReceived.incrementAndGet());
        two.transport()
                .onRequest(2, (from, request) -> completedFuture(ByteString.copyFromUtf8("" + bulkReceived.get())));
        ByteString megabyte = ByteString.copyFrom(new byte[1 << 20]);
        var queued = new AtomicInteger();

        // On the loop, where nothing is written meanwhile.
        ByteString receivedBeforeControl = completedFuture(0)
                .thenComposeAsync(
                        unused -> {
                            while (one.transport().send(two.id(), Lane.BULK, 1, megabyte) == SendResult.QUEUED) {
                                queued.incrementAndGet();
                            }
                            failure(one.transport().request(two.id(), Lane.BULK, 2, megabyte, PATIENCE), Kind.FULL);
                            return ask(two.id(), 2, PATIENCE);
                        },
                        one.transport().loop())
                .join();

        assertThat(queued).hasValue(47);
        assertThat(Integer.parseInt(receivedBeforeControl.toStringUtf8())).isLessThan(47);
        eventually(() -> bulkReceived.get() == 47);
        eventually(() -> one.transport().send(two.id(), Lane.BULK, 1, megabyte) == SendResult.QUEUED);
    }

    private CompletableFuture<ByteString> ask(NodeId node, int channel, Duration timeout) {
        return one.transport().request(node, Lane.CONTROL, channel, TEXT, timeout);
    }

    private static PeerException failure(CompletableFuture<ByteString> reply, Kind kind) {
        var failure = (PeerException) reply.handle((value, thrown) -> thrown).join();
        assertThat(failure.kind()).isEqualTo(kind);
        return failure;
    }
}
