package dev.muster.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class IntakeTest {
    @Test
    void aSmallMessageThatArrivesWholeNeedsNoRoom() {
        Intake intake = new Intake(0);
        List<ByteString> messages = new ArrayList<>();

        new Deframer(intake).feed(Buffer.buffer(new byte[] {0, 0, 0, 0, 2, 'h', 'i'}), messages::add);

        assertThat(messages).containsExactly(ByteString.copyFromUtf8("hi"));
        assertThatThrownBy(() -> intake.open().add(new byte[100_000], true)).hasMessageContaining("too many requests");
    }

    @Test
    void aRequestThatWaitsHoldsRoomUntilItGivesItBack() {
        Intake intake = new Intake(100);
        Runnable release = intake.hold(60);

        assertThatThrownBy(() -> intake.hold(60)).hasMessageContaining("too many requests");
        release.run();
        intake.hold(100).run();
    }

    @Test
    void largeRequestsShareABoundedRoomWhileSmallOnesGoOn() {
        Intake intake = new Intake(1 << 20);
        Intake.Pending first = intake.open();
        Intake.Pending second = intake.open();
        first.add(new byte[1 << 20], false);

        assertThatThrownBy(() -> second.add(new byte[100_000], false)).hasMessageContaining("too many requests");
        second.take();
        for (int i = 0; i < 8; i++) intake.open().add(new byte[65_536], false);
        assertThatThrownBy(() -> second.add(new byte[1], false)).hasMessageContaining("too many requests");
        second.take();
        first.take();
        second.add(new byte[100_000], false);
        assertThat(second.take().size()).isEqualTo(100_000);
    }
}
