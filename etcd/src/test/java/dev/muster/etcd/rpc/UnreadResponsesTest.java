package dev.muster.etcd.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.grpc.Status;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class UnreadResponsesTest {
    private static final int ROOM = 1 << 20;

    @Test
    void aLargeResponseIsNotMadeBeforeThereIsRoom() {
        try (Workers workers = new Workers(1, ROOM)) {
            Workers.Held<String> first = workers.hold(3 * ROOM, () -> "larger than the room");
            CompletableFuture<Workers.Held<String>> second =
                    workers.submit(() -> workers.hold(ROOM / 2, () -> "second"));
            assertThat(workers.hold(Workers.SMALL_BYTES, () -> "small").made()).isEqualTo("small");
            assertThat(second).failsWithin(Duration.ofMillis(50));
            workers.release(first);
            assertThat(second.join().made()).isEqualTo("second");
        }
    }

    @Test
    void aResponseThatCannotBeMadeHoldsNoRoom() {
        try (Workers workers = new Workers(1, ROOM)) {
            assertThatThrownBy(() -> workers.hold(1L << 31, () -> "")).hasMessageContaining("ask for less");
            assertThatThrownBy(() -> workers.hold(ROOM, () -> Integer.parseInt("x")))
                    .isInstanceOf(NumberFormatException.class);
            assertThat(workers.hold(ROOM, () -> "next").made()).isEqualTo("next");
        }
    }

    @Test
    void aConnectionMayLeaveASixteenthOfTheHeapUnread() {
        Loop loop = new Loop(null, null, null, null);
        loop.sending(null, Runtime.getRuntime().maxMemory() / 16);
        loop.sending(null, 2000);
        assertThatThrownBy(() -> loop.sending(null, 2000)).hasMessage("etcdserver: too many requests");
        loop.sent(null, 2000);
        assertThatCode(() -> loop.sending(null, 2000)).doesNotThrowAnyException();
    }

    @Test
    void workThatFindsNoWorkerFailsItsOwnFutureAndAStreamMayResume() {
        CompletableFuture<String> busy = new CompletableFuture<>();
        try (Workers workers = new Workers(1, ROOM)) {
            CompletableFuture<String> refused = workers.submit(busy::join);
            while (!refused.isDone()) refused = workers.submit(busy::join);
            assertThat(statusOf(refused)).isEqualTo(Status.RESOURCE_EXHAUSTED);
            assertThat(statusOf(workers.submitForStream(() -> ""))).isEqualTo(Status.UNAVAILABLE);
        } finally {
            busy.complete("");
        }
    }

    @Test
    void aStreamMayResumeAfterAWantOfRoomButNotAfterAResponseThatCanNeverBeSent() {
        try (Workers workers = new Workers(1, ROOM)) {
            CompletableFuture<?> noRoom = workers.submitForStream(() -> {
                // It ends the wait for room at once.
                Thread.currentThread().interrupt();
                return workers.hold(ROOM, () -> "");
            });
            assertThat(statusOf(noRoom)).isEqualTo(Status.UNAVAILABLE);
            assertThat(statusOf(workers.submitForStream(() -> workers.hold(1L << 31, () -> ""))))
                    .isEqualTo(Status.RESOURCE_EXHAUSTED);
        }
    }

    private static Status statusOf(CompletableFuture<?> work) {
        return work.handle((made, failure) -> Rpc.statusOf(failure).status()).join();
    }
}
