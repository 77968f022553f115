package dev.muster.acceptance.zookeeper;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.acceptance.harness.Authority;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.net.ssl.SSLSocket;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code muster zookeeper} with ZooKeeper's keys for SASL and TLS. */
@Tag("long")
class SecureZooCfgIT {
    private static final String JAAS = "java.security.auth.login.config";
    private static final String MODULE = "org.apache.zookeeper.server.auth.DigestLoginModule required";

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void aStandaloneNodeTakesItsUsersFromTheJaasFileAndKeepsItsData() throws Exception {
        Path jaas = jaas("Server", "user_kafka=\"right\"\r\n    user_other=\"too\"");
        // JAVA_OPTS is split at spaces, and programs start in the sandbox's folder.
        var environment = Map.of(
                "JAVA_OPTS", "-D" + JAAS + "=" + jaas.getParent().getParent().relativize(jaas));
        Path log = sandbox.folder("log");
        try (var node = new Ensemble(sandbox, 2, 1)) {
            node.addToAll(
                            "dataLogDir=" + log,
                            "authProvider.1=org.apache.zookeeper.server.auth.SASLAuthenticationProvider",
                            "sessionRequireClientSASLAuth=true")
                    .startMuster(environment);
            assertThat(Servers.ask(node.address(1), "srvr")).contains("Mode: standalone");
            zkCli(node, "kafka", "right", "create /own kept auth::cdrwa").awaitExit(0);
            assertThat(log.resolve("data")).isNotEmptyDirectory();

            node.close();
            node.startMuster(environment);
            assertThat(zkCli(node, "kafka", "right", "get /own").awaitExit(0)).containsPattern("(?m)^kept$");
            assertThat(zkCli(node, "other", "too", "get /own").awaitExit(1)).contains("Insufficient permission");
            Program guess = zkCli(node, "kafka", "wrong", "get /own");
            guess.awaitOutput("AuthFailed");
            guess.kill();
            assertThat(guess.output()).doesNotContain("kept");
            try (ZooKeeper anonymous = Clients.connect(node.address(1))) {
                assertThatThrownBy(() -> anonymous.exists("/", false))
                        .isInstanceOf(KeeperException.SessionClosedRequireAuthException.class);
            }
        }
    }

    @Test
    void anEnsembleSpeaksTlsWithStoresConvertedFromJks() throws Exception {
        var authority = new Authority(sandbox, "ensemble");
        Path trustStore = trustStore(authority);
        try (var ensemble = new Ensemble(sandbox, 3, 3)) {
            int securePort = ensemble.port + 1;
            for (int id = 1; id <= 3; id++) {
                Path keyStore = keyStore(authority.issue(ensemble.host(id)));
                for (String prefix : new String[] {"ssl.", "ssl.quorum."}) {
                    ensemble.add(
                            id,
                            prefix + "keyStore.location=" + keyStore,
                            prefix + "keyStore.password=changeit",
                            prefix + "trustStore.location=" + trustStore,
                            prefix + "trustStore.password=changeit");
                }
            }
            ensemble.addToAll(
                            "secureClientPort=" + securePort,
                            "serverCnxnFactory=org.apache.zookeeper.server.NettyServerCnxnFactory",
                            "sslQuorum=true",
                            "X509AuthenticationProvider.superUser=CN=127.0.0.13")
                    .startMuster(Map.of("MUSTER_PEER_SECRET", "of this ensemble alone"));

            Authority.Issued shown = authority.issue("127.0.0.11");
            try (ZooKeeper owner = new SecureClients(ensemble.host(1) + ":" + securePort, authority).connect(shown);
                    ZooKeeper superUser = new SecureClients(ensemble.host(2) + ":" + securePort, authority)
                            .connect(authority.issue("127.0.0.13"));
                    ZooKeeper anonymous = Clients.connect(ensemble.address(3))) {
                owner.create("/own", new byte[] {'x'}, Ids.CREATOR_ALL_ACL, CreateMode.PERSISTENT);
                eventually(() -> assertThat(Clients.read(superUser, "/own")).isEqualTo("x"));
                anonymous.sync("/");
                assertThatThrownBy(() -> Clients.read(anonymous, "/own"))
                        .isInstanceOf(KeeperException.NoAuthException.class);
            }
            try (var peer = (SSLSocket) authority
                    .clientContext(shown)
                    .getSocketFactory()
                    .createSocket(ensemble.host(1), ensemble.quorumPort)) {
                assertThat(peer.getSession().getPeerPrincipal().getName()).isEqualTo("CN=" + ensemble.host(1));
            }
        }
    }

    private static Path jaas(String section, String options) throws IOException {
        return Files.writeString(
                sandbox.folder("jaas").resolve("jaas.conf"),
                "%s {\r\n    %s\r\n    %s;\r\n};\r\n".formatted(section, MODULE, options));
    }

    private static Program zkCli(Ensemble node, String user, String password, String command) throws IOException {
        Path jaas = jaas("Client", "username=\"%s\" password=\"%s\"".formatted(user, password));
        return Jvm.start(
                sandbox,
                Map.of(JAAS, jaas, "zookeeper.fips-mode", false, "org.slf4j.simpleLogger.defaultLogLevel", "off"),
                "org.apache.zookeeper.ZooKeeperMain",
                ("-server " + node.address(1) + " " + command).split(" ", -1));
    }

    private static Path keyStore(Authority.Issued issued) throws IOException {
        return converted(
                issued.key().getParent(),
                "openssl pkcs12 -export -in cert.pem -inkey key.pem -passout pass:changeit -out made.p12;"
                        + " keytool -importkeystore -srckeystore made.p12 -srcstorepass changeit"
                        + " -destkeystore server.jks -deststoretype jks -deststorepass changeit",
                "-nodes");
    }

    private static Path trustStore(Authority authority) throws IOException {
        return converted(
                authority.certificate().getParent(),
                "keytool -importcert -noprompt -file cert.pem -keystore server.jks -storetype jks -storepass changeit",
                "-nokeys");
    }

    /** Makes server.jks, and converts it as docs/zookeeper-migrating.md tells. */
    private static Path converted(Path folder, String make, String flag) throws IOException {
        String script = """
                cd "$0"; PATH=$1/bin:$PATH; %s
                keytool -importkeystore -srckeystore server.jks -destkeystore server.p12 -deststoretype pkcs12 \
                    -srcstorepass changeit -deststorepass changeit
                openssl pkcs12 -in server.p12 %s -out server.pem -passin pass:changeit
                """.formatted(make, flag);
        sandbox.execute("sh", "-ec", script, folder.toString(), System.getProperty("java.home"));
        return folder.resolve("server.pem");
    }
}
