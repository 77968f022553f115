package dev.muster.server.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.zookeeper.port.PortOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here opens a socket. In the tables, "zk." stands for "muster.zookeeper.". */
class ZooKeeperSettingsTest {
    @TempDir
    Path home;

    @BeforeEach
    void writeJaasFiles() throws IOException {
        Path conf = Files.createDirectory(home.resolve("conf"));
        Files.writeString(
                conf.resolve("jaas.conf"), "\uFEFFServer {\r\n  a.Module required\r\n  user_App=\"s3cret\";\r\n};\r\n");
        Files.writeString(conf.resolve("broken.conf"), "Server { a.Module required user_app \"s3cret\"; };");
        Files.writeString(conf.resolve("client.conf"), "Client { a.Module required password=\"s3cret\"; };");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            zk.tick-ms=2000                            | false
            muster.bind=0.0.0.0;zk.bind=127.0.0.1      | false
            zk.bind=0.0.0.0;zk.auth=Open               | false
            zk.bind=0.0.0.0;zk.jaas-file=jaas.conf     | true
            muster.bind=0.0.0.0;zk.jaas-file=jaas.conf | true
            zk.auth=required;zk.jaas-file=jaas.conf    | true
            """)
    void thePortIsOpenOnlyOnLoopbackOrByExpressChoice(String lines, boolean required) throws IOException {
        assertThat(load(lines).users().required()).isEqualTo(required);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            muster.bind=0.0.0.0                               | muster.zookeeper.auth=open
            muster.bind=0.0.0.0;nacos.core.auth.enabled=false | none could authenticate
            zk.bind=::;zk.auth=                               | none could authenticate
            zk.jaas-file=absent.conf                          | cannot be read
            zk.jaas-file=broken.conf                          | not a JAAS file
            zk.jaas-file=client.conf                          | no section Server
            zk.super-digest=super:s3cret                      | SHA-1
            zk.secure-port=2281                               | tls.cert-file is not set
            zk.tls.cert-file=server.pem                       | secure-port is not set
            zk.min-session-timeout-ms=50000                   | the greatest timeout is 40000
            zk.four-letter-words=stat,kill                    | or some of conf
            zk.max-request-bytes=11m                          | at most 10m
            """)
    void aMistakeIsNamedAndNoSecretShown(String lines, String reason) {
        assertThatThrownBy(() -> load(lines))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void takesValuesAsPeopleWriteThem() throws IOException {
        PortOptions options = load("zk.jaas-file=jaas.conf;zk.four-letter-words=STAT, hash ,ruok;zk.tick-ms=500");

        assertThat(options.users().passwords()).isEqualTo(Map.of("App", "s3cret"));
        assertThat(options.words()).containsExactlyInAnyOrder("stat", "ruok", "srvr");
        assertThat(options.timeouts()).isEqualTo(new PortOptions.Timeouts(500, 1000, 10_000));
        assertThat(options.toString()).doesNotContain("s3cret");
    }

    private PortOptions load(String lines) throws IOException {
        String text =
                ("zk.port=2181;" + lines).replace("zk.", "muster.zookeeper.").replace(';', '\n');
        Path file = Files.writeString(new Home(home).properties(), text);
        return NodeSettings.from(new Home(home), Settings.load(file, Map.of(), Map.of()))
                .zooKeeper()
                .ports();
    }
}
