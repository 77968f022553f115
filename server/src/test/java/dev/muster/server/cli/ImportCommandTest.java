package dev.muster.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportCommandTest {
    @ParameterizedTest
    @CsvSource({
        "localhost, http://localhost:8848/nacos",
        "[::1]:1, http://[::1]:1/nacos",
        "https://localhost/, https://localhost/nacos",
        "http://localhost:1/registry/, http://localhost:1/registry",
        "http://localhost:1/nacos/index.html#/login?x=1, http://localhost:1/nacos"
    })
    void aPastedUrlLeadsToTheApi(String pasted, String base) {
        assertThat(ImportCommand.base(pasted)).hasToString(base);
    }

    @Test
    void aPasswordInTheUrlIsRefusedAndNotRepeated() {
        for (String url : List.of("http://nacos:hunter2@localhost", "nacos:hunter2#?@localhost")) {
            assertThatThrownBy(() -> ImportCommand.base(url))
                    .hasMessageContaining("--from-user")
                    .hasMessageNotContaining("hunter2");
        }
    }
}
