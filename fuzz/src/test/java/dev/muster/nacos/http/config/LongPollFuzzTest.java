package dev.muster.nacos.http.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.muster.fuzz.Parts;
import dev.muster.fuzz.Target;
import dev.muster.nacos.wire.Refusal;
import java.net.URLDecoder;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** The keys of a 1.x long poll. The answer must name as many configs as were read. */
class LongPollFuzzTest extends Target {
    static Stream<byte[]> seeds() {
        return Stream.of(Parts.of("a.yaml\2DEFAULT_GROUP\2\1b\2g\2d41d8cd98f00b204e9800998ecf8427e\2tenant\1"));
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws Throwable {
        check(input.length, () -> {
            List<PolledConfig> configs;
            try {
                configs = PolledConfig.parse(new String(input, UTF_8));
            } catch (Refusal refused) {
                return;
            }
            String answer = URLDecoder.decode(PolledConfig.answer(configs), UTF_8);
            assertThat(answer.chars().filter(next -> next == 1).count()).isEqualTo(configs.size());
        });
    }
}
