package dev.muster.nacos.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FormsTest {
    private static Map<String, String> decode(String form, Charset charset) {
        Map<String, String> values = new HashMap<>();
        Parameters.decode(form.getBytes(ISO_8859_1), charset, values);
        return values;
    }

    @Property(seed = "1", tries = 300)
    void anyEncodedValueComesBack(@ForAll String value) {
        assertThat(decode("a=" + URLEncoder.encode(value, UTF_8) + "&a=second", UTF_8))
                .isEqualTo(Map.of("a", value));
    }

    @Test
    void whatCurlSendsUnescapedIsKept() {
        String sent = new String("content=#a=b;c?你好&&flag&x=1".getBytes(UTF_8), ISO_8859_1);

        assertThat(decode(sent, UTF_8)).isEqualTo(Map.of("content", "#a=b;c?你好", "x", "1"));
    }

    @Test
    void bytesAreReadInTheDeclaredCharsetOrRefused() {
        assertThat(decode("content=%C4%E3", Charset.forName("GBK"))).isEqualTo(Map.of("content", "你"));
        assertThatThrownBy(() -> decode("content=%C4%E3", UTF_8)).hasMessage("'content' is not UTF-8 text");
        assertThatThrownBy(() -> decode("content=%4&a=b", UTF_8)).hasMessageContaining("send a % as %25");
        assertThatThrownBy(() -> decode("content=100%", UTF_8)).hasMessageContaining("send a % as %25");
    }

    @Test
    void aPollIsAnsweredInItsOwnSpellingOfTheNamespace() {
        List<PolledConfig> configs = PolledConfig.parse("a\2G\2\1a\2G\2m\2public\1中\2G\2\1b\2G\2m\2dev\1");

        assertThat(configs).extracting(config -> config.key().namespace()).containsExactly("public", "public", "dev");
        assertThat(configs).extracting(PolledConfig::md5).containsExactly("", "m", "m");
        assertThat(PolledConfig.answer(configs)).isEqualTo("a%02G%01a%02G%02public%01b%02G%02dev%01");
    }

    @Test
    void aMalformedOrEndlessPollIsRefused() {
        assertThatThrownBy(() -> PolledConfig.parse("a\2G\1")).hasMessageContaining("dataId%02group%02md5");
        assertThat(PolledConfig.parse("a\2G\2\1".repeat(10_000))).hasSize(10_000);
        assertThatThrownBy(() -> PolledConfig.parse("a\2G\2\1".repeat(10_001))).hasMessageContaining("at most 10000");
    }
}
