package dev.muster.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.server.settings.SettingException;
import dev.muster.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EtcdRecipeTest {
    private static final Map<String, String> SECRET = Map.of("MUSTER_PEER_SECRET", "a secret");

    @Test
    void aPeerUrlNamesThePeerPort() throws IOException {
        assertThat(settings(
                        "--name b --listen-peer-urls=http://[::]:22380 -listen-client-urls http://127.0.0.1:22379,HTTP://[::1]:22379/"
                                + " --initial-cluster a=http://etcd_a:12380,b=http://[::1]:22380,",
                        SECRET))
                .containsEntry("muster.mode", "cluster")
                .containsEntry("nacos.member.list", "etcd_a:11379,[::1]:21379")
                .containsEntry("nacos.inetutils.ip-address", "::1")
                .containsEntry("nacos.server.main.port", "21379")
                .containsEntry("muster.bind", "::")
                .containsEntry("muster.etcd.bind", "127.0.0.1,::1")
                .containsEntry("muster.etcd.port", "22379");
    }

    @Test
    void aFlagBeatsItsVariableAndTheVariablesOfKubernetesAreNoFlags() throws IOException {
        assertThat(settings(
                        "--name=flag --enable-v2=false --pre-vote --quota-backend-bytes 0",
                        Map.of(
                                "ETCD_NAME", "variable",
                                "ETCD_AUTO_COMPACTION_RETENTION", " 1\r",
                                "ETCD_WAL_DIR", "",
                                "ETCD_SERVICE_HOST", "127.0.0.1",
                                "ETCD_CLIENT_PORT_2379_TCP_ADDR", "127.0.0.1")))
                .containsEntry("muster.mode", "standalone")
                .containsEntry("muster.etcd.name", "flag")
                .containsEntry("muster.etcd.auto-compaction-retention", "1")
                .doesNotContainKey("muster.etcd.quota-bytes");
    }

    @Test
    void aClusterNeedsTheSecret() {
        assertThatThrownBy(() -> settings("--initial-cluster default=http://a:2380,b=http://b:2380", Map.of()))
                .hasMessageContaining("MUSTER_PEER_SECRET");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --wal-dir wal --discovery=x                              | cannot honour --discovery, --wal-dir
            --enable-v2 --max-txn-ops 1000                           | --enable-v2 (it is always false), --max-txn-ops
            --client-cert-auth false                                 | is no flag
            --name                                                   | --name needs a value
            --client-cert-auth                                       | needs --trusted-ca-file
            --cert-file a.pem                                        | --listen-client-urls is not https
            --peer-client-cert-auth                                  | --listen-peer-urls is not https
            --listen-client-urls https://localhost:2379              | https needs --cert-file
            --listen-client-urls http://a:2379,https://b:2379        | one port and one scheme
            --listen-client-urls unix://socket:0                     | is not http(s)://HOST:PORT
            --listen-client-urls http://localhost:1379               | takes the ports 2380 and 1379
            --listen-peer-urls http://localhost:1000                 | no address for the main port
            --initial-cluster a=http://a:2380                        | no member with this node
            --initial-cluster default=http://a:2381                  | dial port 2381
            --initial-cluster default=http://a:2380,b=https://b:2380 | must have the scheme
            --initial-cluster-state existing                         | names no other member
            """)
    void aMistakeIsNamed(String arguments, String message) {
        assertThatThrownBy(() -> settings(arguments, SECRET))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(message);
    }

    private static Map<String, String> settings(String arguments, Map<String, String> environment) throws IOException {
        return new EtcdRecipe(new EtcdFlags(List.of(arguments.split(" ")), environment))
                .settings(Settings.load(Path.of("absent"), environment, Map.of()));
    }
}
