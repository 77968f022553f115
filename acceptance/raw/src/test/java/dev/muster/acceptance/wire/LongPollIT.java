package dev.muster.acceptance.wire;

import static dev.muster.acceptance.harness.Await.throughout;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Reply;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LongPollIT extends WireTest {
    private static final String LISTENER = "/v1/cs/configs/listener";

    @Test
    void aPollIsHeldUntilOneOfItsConfigsChanges() throws Exception {
        api.publish("poll-steady", "text");
        var poll = poll(60_000, line("poll-steady", GROUP, Md5.of("text")) + line("poll-new", GROUP, "", "staging"));
        throughout(Duration.ofSeconds(2), () -> assertThat(poll).isNotDone());

        api.publish("poll-new", "text", "tenant", "staging");

        assertThat(changes(poll)).isEqualTo(line("poll-new", GROUP, "staging"));
    }

    @Test
    void aRemovalEndsAPoll() throws Exception {
        api.publish("poll-removed", "text");
        var poll = poll(60_000, line("poll-removed", GROUP, Md5.of("text")));
        throughout(Duration.ofSeconds(1), () -> assertThat(poll).isNotDone());

        api.remove("poll-removed");

        assertThat(changes(poll)).isEqualTo(line("poll-removed", GROUP));
    }

    @Test
    void anOldMd5IsAnsweredWithoutAChange() throws Exception {
        api.publish("poll-behind", "text");

        assertThat(changes(poll(600_000, line("poll-behind", GROUP, Md5.of("older")))))
                .isEqualTo(line("poll-behind", GROUP));
    }

    @Test
    void aQuietPollEndsEmptyAfterNoLessThanTenSeconds() throws Exception {
        String content = "\uFEFF名字 😀\r\n\r\n";
        api.publish("poll-quiet", content);
        long start = System.nanoTime();
        var poll = poll(1000, line("poll-quiet", GROUP, Md5.of(content)));

        api.publish("poll-quiet", content);

        assertThat(changes(poll)).isEmpty();
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(9400));
    }

    @Test
    void noHangupIsAnsweredWithoutWaiting() {
        Reply reply = http.with("Long-Pulling-Timeout", 600_000)
                .with("Long-Pulling-Timeout-No-Hangup", true)
                .post(LISTENER, "Listening-Configs", line("poll-impatient", GROUP, ""));

        assertThat(reply.ok().text()).isEmpty();
    }

    @Test
    void theDefaultNamespaceComesBackAsItWasSpelled() throws Exception {
        var absent = poll(60_000, line("poll-spelled", GROUP, ""));
        var empty = poll(60_000, line("poll-spelled", GROUP, "", ""));
        var named = poll(60_000, line("poll-spelled", GROUP, "", "public"));
        throughout(
                Duration.ofSeconds(1),
                () -> assertThat(List.of(absent, empty, named)).noneMatch(Future::isDone));

        api.publish("poll-spelled", "text");

        assertThat(changes(absent)).isEqualTo(line("poll-spelled", GROUP));
        assertThat(changes(empty)).isEqualTo(line("poll-spelled", GROUP));
        assertThat(changes(named)).isEqualTo(line("poll-spelled", GROUP, "public"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "only-a-name\1", "a\2b\2c\2d\2e\1"})
    void aMalformedListIsRefused(String configs) {
        assertThat(poll(60_000, configs).join().hasStatus(400).text()).isNotBlank();
    }

    private CompletableFuture<Reply> poll(int timeoutMs, String configs) {
        return http.with("Long-Pulling-Timeout", timeoutMs).send("POST", LISTENER, "Listening-Configs", configs);
    }

    private static String line(String... fields) {
        return String.join("\2", fields) + "\1";
    }

    private static String changes(CompletableFuture<Reply> poll) {
        return URLDecoder.decode(poll.join().ok().text().strip(), UTF_8);
    }
}
