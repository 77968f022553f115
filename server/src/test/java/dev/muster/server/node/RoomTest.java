package dev.muster.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class RoomTest {
    private final Room room = new Room(1000);
    private final AtomicLong others = new AtomicLong();

    @Test
    void aKindHasItsQuotaUntilTheOthersLeaveLess() {
        Room.Share share = room.share(250);
        share.count(() -> 200);
        room.share(500).count(others::get);
        room.count(() -> 100);

        others.set(350);
        assertThat(share.getAsLong()).isEqualTo(250);
        others.set(500);
        assertThat(share.getAsLong()).isEqualTo(100);
        others.set(0);
        assertThat(share.getAsLong()).isEqualTo(250);
    }

    @Test
    void aKindKeepsAHundredthOfTheHeapHoweverMuchTheOthersTake() {
        room.count(() -> 900);

        assertThat(room.share(250).getAsLong()).isEqualTo(10);
        assertThat(room.share(5).getAsLong()).isEqualTo(5);
    }

    @Test
    void thatHundredthIsNotFreeRoom() {
        Room.Share share = room.share(250);
        share.count(() -> 4);
        room.count(others::get);

        others.set(600);
        assertThat(share.freeBytes()).isEqualTo(96);
        others.set(698);
        assertThat(share.freeBytes()).isZero();
    }

    @Test
    void aQuotaAboveTheRoomHoldsAsItWasSet() {
        Room.Share share = room.share(900);
        room.count(others::get);

        assertThat(share.getAsLong()).isEqualTo(900);
        others.set(50);
        assertThat(share.getAsLong()).isEqualTo(850);
    }
}
