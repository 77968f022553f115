package dev.muster.nacos.http.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class PolledConfigTest {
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
