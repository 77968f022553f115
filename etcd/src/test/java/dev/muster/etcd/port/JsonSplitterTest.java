package dev.muster.etcd.port;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.grpc.Intake;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class JsonSplitterTest {
    @Property(seed = "1", tries = 200)
    void objectsComeBackHoweverTheBodyIsCut(@ForAll long seed, @ForAll String text) {
        Random random = new Random(seed);
        List<String> sent = List.of(
                "{}",
                JsonObject.of("a}\"\\", JsonObject.of("b", List.of(new String(text.getBytes(UTF_8), UTF_8), "{[")))
                        .encodePrettily(),
                "{\"c\":\"\\\\\"}");
        byte[] body = ("\ufeff" + String.join(List.of("", "\r\n", " ").get(random.nextInt(3)), sent)).getBytes(UTF_8);
        JsonSplitter splitter = new JsonSplitter(new Intake(1 << 20));
        List<String> received = new ArrayList<>();

        for (int at = 0, end; at < body.length; at = end) {
            end = Math.min(body.length, at + 1 + random.nextInt(20));
            splitter.feed(Arrays.copyOfRange(body, at, end), received::add);
        }

        assertThat(received).isEqualTo(sent);
        assertThat(splitter.discard()).isFalse();
    }
}
