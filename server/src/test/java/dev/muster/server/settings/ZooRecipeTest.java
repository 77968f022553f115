package dev.muster.server.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ZooRecipeTest {
    private static final String ENSEMBLE =
            "clientPort=2181\nserver.1=zk1:2888:3888\nserver.2=zk2:2888:3888\nserver.3=zk3:2888:3888\nmuster.peer.secret=s\n";

    private final Properties jvm = new Properties();
    private final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path data;

    private Map<String, String> settings(String text, String myid) throws IOException {
        Files.writeString(data.resolve("myid"), myid);
        Settings settings = recipe(text).settings();
        return Stream.of(Setting.values())
                .filter(settings::has)
                .collect(Collectors.toMap(Setting::key, setting -> settings.text(setting, "")));
    }

    private ZooRecipe recipe(String text) throws IOException {
        Path file = Files.writeString(data.resolve("zoo.cfg"), text + "\ndataDir=" + data);
        return new ZooRecipe(file, jvm, environment, Map.of());
    }

    @Test
    void theQuorumPortBecomesThePeerPort() throws IOException {
        assertThat(settings(ENSEMBLE, "2"))
                .containsEntry("muster.mode", "cluster")
                .containsEntry("nacos.member.list", "zk1:1887,zk2:1887,zk3:1887")
                .containsEntry("nacos.inetutils.ip-address", "zk2")
                .containsEntry("nacos.server.main.port", "1887")
                .containsEntry("muster.zookeeper.port", "2181")
                .containsEntry("muster.zookeeper.bind", "0.0.0.0")
                .doesNotContainKeys("muster.bind", "muster.zookeeper.auth");
    }

    @Test
    void aFileAsPeopleSaveItMeansTheSame() throws IOException {
        String saved = """
                \uFEFF# 集群

                  CLIENTPORT : 2181\s
                server.1 = zk1 : 2888 : 3888\s
                server.2=ZK2:2888:3888:participant;2181
                Server.3=zk3:2888:3888\t
                muster.peer.secret=s
                initLimit=10
                electionPortBindRetry=0
                snapshot.trust.empty=true
                syncLimit=5
                autopurge.purgeInterval=1
                admin.enableServer=false
                minSessionTimeout=-1
                dataLogDir=
                """.replace("\n", "\r\n");
        assertThat(settings(saved, "\uFEFF 2 \r\n\r\n")).isEqualTo(settings(ENSEMBLE, "2"));
    }

    @Test
    void serversMayBeInADynamicFileAndShareAHost() throws IOException {
        Path dynamic = Files.writeString(
                data.resolve("zoo.cfg.dynamic"),
                "server.1=[::1]:2888:3888:participant;[::1]:2181\nserver.2=[::1]:2889:3889:participant;[::1]:2182\nversion=1");
        assertThat(settings("muster.peer.secret=s\ndynamicConfigFile=" + dynamic, "2"))
                .containsEntry("nacos.member.list", "[::1]:1887,[::1]:1888")
                .containsEntry("muster.zookeeper.port", "2182")
                .containsEntry("muster.zookeeper.bind", "::1");
    }

    @Test
    void oneServerIsStandaloneAndMustersOwnWordsWin() throws IOException {
        assertThat(settings(
                        "clientPort=2182\nserver.1=zk:2888:3888\ntickTime=500\nmaxClientCnxns=0\nmuster.zookeeper.tick-ms=100",
                        ""))
                .containsEntry("muster.mode", "standalone")
                .containsEntry("nacos.server.main.port", "1888")
                .containsEntry("muster.zookeeper.max-connections-per-address", "0")
                .containsEntry("muster.zookeeper.tick-ms", "100");
    }

    @Test
    void theEnvironmentBeatsTheFile() throws IOException {
        environment.put("MUSTER_PEER_SECRET", "another");
        assertThat(settings(ENSEMBLE, "2")).containsEntry(Setting.SECRET_VALUE.key(), "another");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tickTime=10                | tickTime
            4lw.commands.whitelist=foo | 4lw.commands.whitelist
            muster.zookeper.port=1     | muster.zookeper.port
            muster.zookeeper.auth=none | muster.zookeeper.auth
            """)
    void aWrongValueIsBlamedOnItsLine(String line, String key) {
        assertThatThrownBy(() -> {
                    ZooRecipe recipe = recipe("clientPort=2181\n" + line);
                    NodeSettings.from(recipe.home(), recipe.settings());
                })
                .hasMessageContaining(key + " in " + data.resolve("zoo.cfg"));
    }

    @Test
    void anEnsembleThatAsksForALoginIsNeverOpened() {
        assertThatThrownBy(
                        () -> settings(ENSEMBLE + "sessionRequireClientSASLAuth=true\nmuster.zookeeper.auth=open", "2"))
                .hasMessageContaining("asks for a login");
    }

    @Test
    void zooKeepersJvmFlagsAreNotPassedOver() {
        jvm.setProperty("zookeeper.sessionRequireClientSASLAuth", "true");
        jvm.setProperty("jute.maxbuffer", "4000000");
        assertThatThrownBy(() -> settings(ENSEMBLE, "2"))
                .hasMessageContaining("does not read -Djute.maxbuffer, -Dzookeeper.sessionRequireClientSASLAuth;");
    }

    @Test
    void aStoreThatIsStillCalledJksIsBlamedOnItsType() {
        String lines = "secureClientPort=2281\nssl.keyStore.location=converted.pem\nssl.keyStore.type=JKS";
        assertThatThrownBy(() -> recipe(lines)).hasMessageContainingAll("ssl.keyStore.type in", "only PEM");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            skipACL=yes                          | says for skipACL;
            reconfigEnabled=true                 | says for reconfigEnabled;
            admin.enableServer=true              | says for admin.enableServer;
            metricsProvider.httpPort=7000        | says for metricsProvider.httpPort;
            ssl.keyStore.location=a.pem          | says for ssl.keyStore.location;
            authProvider.1=com.example.Ldap      | says for authProvider.1;
            server.4=zk4:2888:3888:observer      | no observers
            server.4=zk4                         | must be one address
            server.4=zk3:2888:3888               | 1887 has another use
            server.2=zk2:3182:3888               | 2181 has another use
            server.2=0.0.0.0:2888:3888           | the name that the other nodes dial
            server.2=zk2:2888:3888;2182          | clientPort is 2181
            server.2=                            | says that it is this node
            tickTime=2000 # two seconds          | must be a whole number
            clientport=2182                      | is given twice
            muster.peer.secret=                  | MUSTER_PEER_SECRET
            secureClientPort=2281                | ssl.keyStore.location
            """)
    void whatCannotBeHonouredIsRefusedByName(String line, String message) {
        assertThatThrownBy(() -> settings(ENSEMBLE + line, "2"))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anEnsembleNeedsItsMyid() {
        assertThatThrownBy(() -> recipe(ENSEMBLE)).hasMessageContaining("myid does not exist");
        assertThatThrownBy(() -> settings(ENSEMBLE, "\n")).hasMessageContaining("myid must hold the N");
    }

    @Test
    void zooKeepersOwnDataIsNeverTakenForAnEmptyTree() throws IOException {
        Files.createDirectory(data.resolve("version-2"));
        assertThatThrownBy(() -> settings(ENSEMBLE, "2")).hasMessageContaining("muster import zookeeper");
    }

    @Test
    void aNewDataLogDirNeverHidesTheNodesData() throws IOException {
        Files.createDirectory(data.resolve("data"));
        assertThatThrownBy(() -> settings(ENSEMBLE + "dataLogDir=" + data.resolve("fast"), "2"))
                .hasMessageContaining("move that folder");
    }
}
