package dev.muster.server.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.nacos.NacosPorts;
import dev.muster.nacos.PortSecurity;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NodeSettingsTest {
    @TempDir
    Path home;

    private NodeSettings load(String file, Map<String, String> environment, Map<String, String> flags)
            throws IOException {
        Path path = Files.writeString(
                Files.createDirectories(home.resolve("conf")).resolve("application.properties"), file);
        return NodeSettings.from(new Home(home), Settings.load(path, environment, flags));
    }

    private NodeSettings load(String file) throws IOException {
        return load(file, Map.of(), Map.of());
    }

    @Test
    void byDefaultItListensOnLoopbackOnly() throws IOException {
        assertThat(load("").ports().nacos())
                .isEqualTo(new NacosPorts(
                        List.of("127.0.0.1"), 8848, true, "/nacos", new PortSecurity(null, false, false)));
    }

    @Test
    void flagsBeatTheEnvironmentWhichBeatsTheFile() throws IOException {
        String file = "nacos.server.main.port=1001";
        Map<String, String> environment =
                Map.of("NACOS_APPLICATION_PORT", "1002", "MUSTER_SERVICE_HOST", "set by Kubernetes");

        assertThat(load(file).ports().nacos().mainPort()).isEqualTo(1001);
        assertThat(load(file, environment, Map.of()).ports().nacos().mainPort()).isEqualTo(1002);
        assertThat(load(file, environment, Map.of("server.port", "1003"))
                        .ports()
                        .nacos()
                        .mainPort())
                .isEqualTo(1003);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFnacos.server.main.port=9000",
                "# 端口\r\n\r\n  nacos.server.main.port = 9000 \t\r\n",
                "Nacos.Server.Main.Port: 9000",
                "server.port=9000",
                "server.port=1\nnacos.server.main.port=${PORT_THAT_IS_NOT_SET:9000}",
                "base=9000\nnacos.server.main.port=${base}"
            })
    void aFileAsPeopleSaveItReadsLikeACleanOne(String file) throws IOException {
        assertThat(load(file).ports().nacos().mainPort()).isEqualTo(9000);
    }

    @Test
    void keysOfNacosThatMeanNothingHereAreListed() throws IOException {
        NodeSettings settings = load(
                "nacos.istio.mcp.server.enabled=${UNSET}\nserver.servlet.context-path=/\nspring.sql.init.platform=");

        assertThat(settings.ignoredKeys()).containsExactly("nacos.istio.mcp.server.enabled");
        assertThat(settings.ports().nacos().contextPath()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"4096, 4096", "512k, 524288", "64 MiB, 67108864", "2GB, 2147483648"})
    void sizesTakeAUnit(String text, long bytes) throws IOException {
        assertThat(load("muster.config.quota-bytes=" + text).configLimits().quotaBytes())
                .isEqualTo(bytes);
    }

    @Test
    void itListensWhereItIsTold() throws IOException {
        assertThat(load("muster.bind=127.0.0.2,").ports().nacos().addresses()).containsExactly("127.0.0.2");
        assertThat(load("muster.bind=0.0.0.0").ports().nacos().addresses()).containsExactly("0.0.0.0");
        assertThat(load("muster.bind=127.0.0.1, [::1]").ports().nacos().addresses())
                .containsExactly("127.0.0.1", "::1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            muster.bnid=x                    | unknown setting muster.bnid in
            nacos.server.main.port=88 48     | must be a whole number from 1 to 64534
            nacos.server.main.port=65000     | must be a whole number from 1 to 64534
            nacos.server.main.port=${NOPE}   | which is not set
            muster.bind=,                    | must be addresses or host names
            muster.log.snapshot-bytes=0      | must be a size above zero
            nacos.core.auth.enabled=maybe    | must be false or true
            spring.sql.init.platform=mysql   | the database needs db.url.0
            """)
    void aBadSettingGetsOneLineThatNamesTheCause(String file, String reason) {
        assertThatThrownBy(() -> load(file))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining("\n");
    }

    private NodeSettings loadCluster(String clusterConf, String file) throws IOException {
        Files.writeString(Files.createDirectories(home.resolve("conf")).resolve("cluster.conf"), clusterConf);
        return load(
                file.replace("SECRET", "nacos.core.auth.server.identity.key=k;nacos.core.auth.server.identity.value=v")
                        .replace(';', '\n'));
    }

    @Test
    void aClusterNodeListensOnItsOwnAddress() throws IOException {
        NodeSettings settings = loadCluster(
                "\uFEFF# nodes\r\n127.0.0.1:8848\r\n 127.0.0.2 \r\n\r\n127.0.0.3:8848",
                "muster.mode=Cluster;SECRET;nacos.inetutils.ip-address=127.0.0.2");

        assertThat(settings.self()).hasToString("127.0.0.2:8848");
        assertThat(settings.peering().listed()).hasSize(3);
        assertThat(settings.ports().nacos().addresses()).containsExactly("127.0.0.2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            127.0.0.1:8848,127.0.0.1:8858 | SECRET                                                | is in standalone mode
            '# nobody'                    | nacos.member.list=127.0.0.1:8848,127.0.0.1:8858       | is in standalone mode
            '# nobody'                    | muster.mode=cluster;SECRET                            | needs a member list
            127.0.0.1:8848                | muster.mode=cluster                                   | needs the peer secret
            127.0.0.1:9848                | muster.mode=cluster;SECRET                            | 9848 is the gRPC port
            127.0.0.1:8858                | muster.mode=cluster;SECRET                            | missing from its own member list
            127.0.0.1:8848                | muster.mode=cluster;SECRET;nacos.member.list=[::1]    | list different nodes
            """)
    void aSlipInSettingUpAClusterIsNamed(String clusterConf, String file, String reason) {
        assertThatThrownBy(() -> loadCluster(clusterConf, file))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aFileInUtf16IsNotSilentlyIgnored() throws IOException {
        Path file =
                Files.writeString(home.resolve("application.properties"), "server.port=9000", StandardCharsets.UTF_16);

        assertThatThrownBy(() -> Settings.load(file, Map.of(), Map.of())).hasMessageContaining("save it as UTF-8");
    }

    @Test
    void theReferenceDescribesEveryName() throws IOException {
        StringBuilder reference = new StringBuilder();
        try (var pages = Files.newDirectoryStream(Path.of("../docs"), "*.md")) {
            for (Path page : pages) reference.append(Files.readString(page));
        }

        for (Setting setting : Setting.values())
            setting.names()
                    .forEach(name -> assertThat(reference.indexOf("`" + name + "`"))
                            .as(name)
                            .isNotNegative());
    }
}
