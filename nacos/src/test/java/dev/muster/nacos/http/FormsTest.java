package dev.muster.nacos.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.util.HashMap;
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
}
