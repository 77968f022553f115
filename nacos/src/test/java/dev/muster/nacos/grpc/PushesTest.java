package dev.muster.nacos.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.muster.nacos.wire.PushCounts;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class PushesTest implements Pushes.Stream {
    private final List<String> sent = new ArrayList<>();
    private final AtomicLong clock = new AtomicLong();
    private final Pushes pushes = new Pushes(this, clock::get, new PushCounts());
    private String state = "a";
    private boolean backlogged;
    private final Pushes.Topic topic = pushes.topic(id -> new Message(id + ":" + state, ByteString.EMPTY));

    @Override
    public void send(Message message) {
        sent.add(message.type());
    }

    @Override
    public boolean isBacklogged() {
        return backlogged;
    }

    private void change(String value) {
        state = value;
        topic.changed();
    }

    private void at(long ms) {
        clock.set(ms);
        pushes.retryOverdue();
    }

    @Test
    void changesBehindAnUnacknowledgedPushBecomeOnePushOfTheLatestState() {
        change("a");
        change("b");
        change("c");
        assertThat(sent).containsExactly("1:a");

        pushes.acknowledged(1);
        pushes.acknowledged(1);
        pushes.acknowledged(2);
        at(100_000);
        assertThat(sent).containsExactly("1:a", "2:c");
    }

    @Test
    void anUnacknowledgedPushIsRepeatedLessAndLessOften() {
        change("a");
        at(2999);
        assertThat(sent).hasSize(1);
        at(3000);
        at(8999);
        assertThat(sent).hasSize(2);
        at(9000);
        assertThat(sent).containsExactly("1:a", "1:a", "1:a");
    }

    @Test
    void nothingIsRepeatedToAClientThatIsNotReading() {
        change("a");
        backlogged = true;
        at(100_000);
        assertThat(sent).hasSize(1);

        backlogged = false;
        at(100_001);
        assertThat(sent).hasSize(2);
    }

    @Test
    void aCancelledTopicIsSilent() {
        change("a");
        change("b");
        topic.cancel();
        pushes.acknowledged(1);
        change("c");
        at(100_000);

        assertThat(sent).containsExactly("1:a");
    }
}
