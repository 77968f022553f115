package dev.muster.server.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.sql.DatabaseOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseSettingsTest {
    private static final String FILE_OF_THE_IMAGE = """
            spring.sql.init.platform=${SPRING_DATASOURCE_PLATFORM:}
            db.num=${MYSQL_DATABASE_NUM:1}
            db.url.0=jdbc:mysql://${MYSQL_SERVICE_HOST}:${MYSQL_SERVICE_PORT:3306}/${MYSQL_SERVICE_DB_NAME}?${MYSQL_SERVICE_DB_PARAM:useSSL=false}
            db.user.0=${MYSQL_SERVICE_USER}
            db.password.0=${MYSQL_SERVICE_PASSWORD}
            """;

    @TempDir
    Path folder;

    @Test
    void theImagesVariablesWorkWithItsFileAndWithout() throws IOException {
        Map<String, String> environment = Map.of(
                "SPRING_DATASOURCE_PLATFORM", "mysql",
                "MYSQL_SERVICE_HOST", "localhost",
                "MYSQL_SERVICE_DB_NAME", "nacos",
                "MYSQL_SERVICE_USER", "me",
                "MYSQL_SERVICE_PASSWORD", "s3cret");

        assertThat(load(FILE_OF_THE_IMAGE, environment).endpoints()).hasToString("[localhost:3306/nacos]");
        assertThat(load("", environment).toString())
                .contains("[localhost:3306/nacos]")
                .doesNotContain("s3cret");
    }

    @Test
    void withoutAPlatformTheStoreIsEmbeddedWhateverKubernetesSets() throws IOException {
        assertThat(load(FILE_OF_THE_IMAGE, Map.of("MODE", "cluster", "MYSQL_SERVICE_HOST", "127.0.0.9")))
                .isNull();
    }

    @Test
    void aClusterWithTheImagesDatabaseAndNoPlatformNeverStartsOnAnEmptyStore() {
        Map<String, String> environment =
                Map.of("MODE", "cluster", "MYSQL_SERVICE_HOST", "localhost", "MYSQL_SERVICE_DB_NAME", "nacos");

        for (String file : List.of("", FILE_OF_THE_IMAGE)) {
            assertThatThrownBy(() -> load(file, environment))
                    .hasMessageContaining("spring.sql.init.platform is not set");
        }
    }

    @Test
    void theTwoQuotesOfOlderImagesAreNoPlatform() throws IOException {
        assertThat(load("spring.datasource.platform=${SPRING_DATASOURCE_PLATFORM:\"\"}", Map.of()))
                .isNull();
    }

    @Test
    void anIndexMayBeInBrackets() throws IOException {
        String file = "spring.sql.init.platform=mysql\ndb.url[0]=jdbc:mysql://localhost/a\ndb.user[0]=me";

        assertThat(load(file, Map.of()).endpoints()).hasToString("[localhost:3306/a]");
    }

    @Test
    void everyUrlCountsUnlessDbNumSaysFewer() throws IOException {
        String file = """
                spring.datasource.platform=PostgreSQL
                db.url.0=jdbc:postgresql://127.0.0.1/a
                db.url.1=jdbc:postgresql://127.0.0.2/a
                db.user=me
                """;

        assertThat(load(file, Map.of()).endpoints()).hasToString("[127.0.0.1:5432/a, 127.0.0.2:5432/a]");
        assertThat(load(file + "db.num=1", Map.of()).endpoints()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spring.sql.init.platform=oracle                                | must be mysql, postgresql, or derby
            MYSQL;db.url.0=jdbc:mysql://localhost/a                        | needs db.user
            MYSQL;db.url.0=jdbc:mysql://localhost/a;db.user=me;db.num=2    | needs db.url.1
            MYSQL;db.url.0=jdbc:mysql://me:s3cret@localhost/a              | must look like jdbc:mysql://HOST
            MYSQL;db.url.0=jdbc:mysql://${NOPE}/a?password=s3cret          | ${NOPE}, which is not set
            muster.mode=cluster;db.url.0=jdbc:mysql://localhost/a          | spring.sql.init.platform is not set
            """)
    void aSlipIsNamedAndNoPasswordIsShown(String file, String reason) {
        assertThatThrownBy(() -> load(
                        file.replace("MYSQL", "spring.sql.init.platform=mysql").replace(';', '\n'), Map.of()))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining("s3cret");
    }

    private DatabaseOptions load(String file, Map<String, String> environment) throws IOException {
        Path path = Files.writeString(folder.resolve("application.properties"), file);
        return DatabaseSettings.from(Settings.load(path, environment, Map.of())).options();
    }
}
