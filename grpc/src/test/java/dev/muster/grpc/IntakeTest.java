package dev.muster.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class IntakeTest {
    @Test
    void largeRequestsShareABoundedRoomWhileSmallOnesGoOn() {
        Intake intake = new Intake(1 << 20);
        Intake.Pending first = intake.open();
        Intake.Pending second = intake.open();
        first.add(new byte[1 << 20]);

        assertThatThrownBy(() -> second.add(new byte[100_000])).hasMessageContaining("too many requests");
        second.take();
        for (int i = 0; i < 8; i++) intake.open().add(new byte[65_536]);
        assertThatThrownBy(() -> second.add(new byte[1])).hasMessageContaining("too many requests");
        second.take();
        first.take();
        second.add(new byte[100_000]);
        assertThat(second.take().size()).isEqualTo(100_000);
    }
}
