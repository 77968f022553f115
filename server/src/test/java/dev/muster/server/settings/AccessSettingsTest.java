package dev.muster.server.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.nacos.wire.Exposure;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here opens a socket. */
class AccessSettingsTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            muster.bind=127.0.0.1, [::1]                      | true  | true
            nacos.core.auth.enabled=true                      | false | false
            muster.bind=0.0.0.0                               | false | false
            muster.bind=::                                    | false | false
            muster.bind=127.0.0.1,192.0.2.1                   | false | false
            muster.bind=0.0.0.0;nacos.core.auth.enabled=      | false | false
            muster.bind=0.0.0.0;nacos.core.auth.enabled=FALSE | true  | false
            muster.bind=0.0.0.0;MUSTER_ADMIN_PASSWORD=nacos   | false | true
            MODE=cluster;NACOS_SERVERS=192.0.2.1;NACOS_SERVER_IP=192.0.2.1;NACOS_AUTH_IDENTITY_KEY=k;NACOS_AUTH_IDENTITY_VALUE=v | false | false
            """)
    void clientsAreLetInOnlyOnLoopbackOrByExpressChoice(String lines, boolean open, boolean knownPassword)
            throws IOException {
        AccessSettings settings = load(lines.replace("MUSTER_ADMIN_PASSWORD", "muster.admin.password"));

        assertThat(settings.exposure().clientsOpen()).isEqualTo(open);
        assertThat(settings.allowsKnownPassword()).isEqualTo(knownPassword);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            NACOS_AUTH_TOKEN | SecretKey012345678901234567890123456789012345678901234567890123456789 | example keys
            NACOS_AUTH_TOKEN | U2VjcmV0S2V5MDEyMzQ1Njc4OTAxMjM0NTY3ODkwMTIzNDU2Nzg5MDEyMzQ1Njc4OTAxMjM0NTY3ODkwMTIzNDU2Nzg5 | example keys
            NACOS_AUTH_TOKEN | VGhpc0lzTXlDdXN0b21TZWNyZXRLZXkwMTIzNDU2Nzg= | example keys
            NACOS_AUTH_TOKEN | dG9vIHNob3J0 | needs 32
            NACOS_AUTH_IDENTITY_KEY=serverIdentity;NACOS_AUTH_IDENTITY_VALUE | security | Nacos's examples
            muster.admin.password | 0123456789012345678901234567890123456789012345678901234567890123456789012 | 72 bytes
            """)
    void aBadSecretIsRefusedAndNotShown(String key, String secret, String reason) {
        assertThatThrownBy(() -> load(key + "=" + secret))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining(secret);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            muster.auth.proxies=proxy.example    | addresses or ranges
            muster.auth.proxies=10.0.0.0/33      | addresses or ranges
            muster.auth.proxies=0.0.0.0/0        | addresses or ranges
            muster.auth.accept-nacos-tokens=true | token.secret.key
            nacos.core.auth.system.type=ldap     | only its own users
            muster.audit.bytes=1k                | at least 1m
            """)
    void aBadSettingIsNamed(String line, String reason) {
        assertThatThrownBy(() -> load(line))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            192.0.2.1   | 198.51.100.1                       | 192.0.2.1
            10.0.0.7    | 198.51.100.1                       | 198.51.100.1
            10.0.0.8    | 198.51.100.1                       | 10.0.0.8
            10.0.0.7    | 10.0.0.7, 198.51.100.1 ,10.1.200.3 | 198.51.100.1
            10.0.0.7    | <script>                           | 10.0.0.7
            10.0.0.7    | ''                                 | 10.0.0.7
            2001:db8::1 | 198.51.100.1                       | 198.51.100.1
            2001:db9::1 | 198.51.100.1                       | 2001:db9::1
            """)
    void onlyProxiesSayWhereARequestIsFrom(String peer, String forwardedFor, String client) throws IOException {
        Exposure exposure =
                load("muster.auth.proxies=10.0.0.7, 10.1.0.0/16 2001:db8::/32").exposure();

        assertThat(exposure.client(NetUtil.createInetAddressFromIpAddressString(peer), List.of(forwardedFor)))
                .isEqualTo(NetUtil.createInetAddressFromIpAddressString(client));
    }

    @Test
    void anOpenNodeAnswersOnlyToNamesThatNoStrangerControls() throws IOException {
        Exposure exposure = load("muster.auth.host-names=Nacos.Dev:8848").exposure();

        assertThat(List.of("127.0.0.1:8848", "[::1]:8848", "LOCALHOST", "localhost.:80", "a.localhost", "nacos.dev:1"))
                .allMatch(exposure::answersTo);
        assertThat(List.of("a.example", "localhost.example", "127.0.0.1.example:8848", "notlocalhost", "[", ":1"))
                .noneMatch(exposure::answersTo);
    }

    private AccessSettings load(String lines) throws IOException {
        Path file = Files.writeString(home.resolve("application.properties"), lines.replace(';', '\n'));
        return NodeSettings.from(new Home(home), Settings.load(file, Map.of(), Map.of()))
                .access();
    }
}
