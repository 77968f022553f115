package dev.muster.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class KeyTextTest {
    @Test
    void escapesOnlyWhatCannotBeSeen() {
        assertThat(KeyText.of(ByteString.copyFromUtf8("/配置/a b"))).isEqualTo("/配置/a b");
        assertThat(KeyText.of(ByteString.copyFromUtf8(" a\n\\x41 "))).isEqualTo("\\x20a\\x0a\\x5cx41\\x20");
        assertThat(KeyText.of(ByteString.fromHex("61ffe4b8"))).isEqualTo("a\\xff\\xe4\\xb8");
        assertThat(KeyText.parse("a\\b\\xFF")).isEqualTo(ByteString.fromHex("615c62ff"));
    }

    @Test
    void everyKeyComesBackFromAParameterThatIsStripped() {
        List<String> pieces = List.of("5c", "78", "34", "20", "00", "24", "ff", "e4", "e4b8ad", "e38080", "f09f9880");
        Random random = new Random(7);
        for (int round = 0; round < 2000; round++) {
            ByteString key = ByteString.EMPTY;
            for (int left = random.nextInt(8); left > 0; left--)
                key = key.concat(ByteString.fromHex(pieces.get(random.nextInt(pieces.size()))));
            assertThat(KeyText.parse(KeyText.of(key).strip())).isEqualTo(key);
        }
    }
}
