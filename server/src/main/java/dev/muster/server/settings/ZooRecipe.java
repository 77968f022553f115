package dev.muster.server.settings;

import dev.muster.cluster.NodeAddress;
import dev.muster.nacos.NacosPorts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Turns a zoo.cfg and its myid into Muster's settings. Mistakes throw {@link SettingException}. */
public final class ZooRecipe {
    /** Puts the main port at 1887 for clients at 2181, where it also is in a cluster whose quorum port is 2888. */
    private static final int MAIN_BELOW_CLIENT_PORT = 294;

    private static final int MAX_PORT = 65_535;
    private static final String EVERY_ADDRESS = "0.0.0.0";

    /** Lines that tune ZooKeeper's insides, or that ask for what Muster does anyway. */
    private static final Pattern HARMLESS = Pattern.compile(
            String.join(
                    "|",
                    "(initLimit|syncLimit|electionAlg|cnxTimeout|tcpKeepAlive|standaloneEnabled|version|autopurge\\.\\w+"
                            + "|snapCount|snapSizeLimitInKb|preAllocSize|forceSync|fsync\\.warningthresholdms|syncEnabled"
                            + "|globalOutstandingLimit|commitLogCount|snapshot\\.trust\\.empty|clientPortListenBacklog"
                            + "|serverCnxnFactory|jaasLoginRenew|extendedTypesEnabled|admin\\.serverPort|admin\\.serverAddress"
                            + "|localSessions(Upgrading)?Enabled)=.*",
                    "(admin\\.enableServer|reconfigEnabled|readonlymode\\.enabled|portUnification|audit\\.enable"
                            + "|quorum\\.auth\\.\\w+)=false",
                    "peerType=participant|leaderServes=yes|skipACL=no",
                    "authProvider\\.\\w+=org\\.apache\\.zookeeper\\.server\\.auth\\.(SASL|X509)AuthenticationProvider"),
            Pattern.CASE_INSENSITIVE);

    private final ZooCfg config;
    private final Map<String, String> settings = new LinkedHashMap<>();

    public ZooRecipe(Path file) throws IOException {
        config = new ZooCfg(file);
    }

    /** Muster keeps everything in one folder, so that is on the disk which was chosen for the log. */
    public Path home() {
        Path data = config.path("dataDir");
        Path home = config.has("dataLogDir") ? config.path("dataLogDir") : data;
        for (Path folder : List.of(data, home)) {
            if (Files.exists(folder.resolve("version-2"))) {
                throw new SettingException(folder + " holds ZooKeeper's own data, which Muster cannot read; choose an"
                        + " empty folder, and copy the znodes with `muster import zookeeper`");
            }
        }
        if (!home.equals(data) && Files.exists(new Home(data).data()))
            throw config.wrong(
                    "dataLogDir", "this node's data is in " + new Home(data).data() + "; move that folder there");
        return home;
    }

    /** The lines that begin with {@code muster.} or {@code nacos.}. */
    public Map<String, String> musterLines() {
        return config.keysLike("(muster|nacos)\\..*").stream()
                .collect(Collectors.toMap(key -> key, key -> config.text(key, "")));
    }

    /** What ZooKeeper's keys come to, but for the settings that the operator has given in Muster's {@code own} words. */
    public Map<String, String> settings(Settings own) throws IOException {
        addresses(own);
        limits();
        security();
        config.refuseTheRest(HARMLESS);
        set(PortSetting.GRPC, false);
        set(NodeSetting.SECRET_KEY, "muster");
        set(ConsoleSetting.ENABLED, own.has(ConsoleSetting.PORT));
        Setting.all().stream().filter(own::has).forEach(setting -> settings.remove(setting.key()));
        return settings;
    }

    private void addresses(Settings own) throws IOException {
        List<ZooServer> servers = ZooServer.all(config);
        ZooServer self = servers.isEmpty() ? null : servers.size() == 1 ? servers.get(0) : self(servers);
        int port = config.number("clientPort", MAX_PORT);
        if (self != null && self.clientPort() != 0) {
            if (port != 0 && port != self.clientPort()) throw config.wrong(self.key(), "clientPort is " + port);
            port = self.clientPort();
        }
        int securePort = config.number("secureClientPort", MAX_PORT);
        if (port == 0 && securePort == 0) throw config.wrong("clientPort", "clients need a port");
        String host = config.text(
                "clientPortAddress", self == null || self.clientHost().isEmpty() ? EVERY_ADDRESS : self.clientHost());
        String secureHost = config.text("secureClientPortAddress", host);
        if (port != 0 && !secureHost.equals(host))
            throw config.wrong("secureClientPortAddress", "both ports listen on " + host);
        set(ZooKeeperSetting.PORT, port);
        set(ZooKeeperSetting.SECURE_PORT, securePort);
        set(ZooKeeperSetting.BIND, secureHost);

        boolean everywhere = config.isOn("quorumListenOnAllIPs");
        if (self == null || servers.size() == 1) {
            int client = port == 0 ? securePort : port;
            int main = client - MAIN_BELOW_CLIENT_PORT;
            if ((main < 1 || main == securePort) && !own.has(NodeSetting.MAIN_PORT))
                throw new SettingException(
                        "the client ports leave no room for the main port; set " + NodeSetting.MAIN_PORT.key());
            set(NodeSetting.MODE, "standalone");
            set(NodeSetting.MAIN_PORT, main);
            return;
        }
        if (everywhere || self.isWildcard()) set(NodeSetting.BIND, EVERY_ADDRESS);
        cluster(own, servers, self, List.of(port, securePort));
    }

    private ZooServer self(List<ZooServer> servers) throws IOException {
        Path file = config.path("dataDir").resolve("myid");
        String id = TextFile.read(file)
                .orElse("")
                .strip()
                .lines()
                .findFirst()
                .orElse("")
                .strip();
        if (!id.matches("\\d{1,18}"))
            throw new SettingException(file + " must hold the N of this node's server.N line");
        return servers.stream()
                .filter(server -> server.id() == Long.parseLong(id))
                .findFirst()
                .orElseThrow(() -> config.wrong("server." + id, file + " says that it is this node"));
    }

    private void cluster(Settings own, List<ZooServer> servers, ZooServer self, List<Integer> clientPorts) {
        String ownHost = self.isWildcard() ? own.text(NodeSetting.OWN_ADDRESS, "") : self.host();
        if (ownHost.isEmpty())
            throw config.wrong(
                    self.key(), "Muster must know the name that the other nodes dial; write that in its place");
        NodeAddress address = address(self, ownHost);
        Set<String> taken = new HashSet<>();
        clientPorts.forEach(port -> taken.add(NodeAddress.join(address.host(), port)));
        List<String> members = new ArrayList<>();
        for (ZooServer server : servers) {
            NodeAddress member = server.equals(self) ? address : address(server, server.host());
            for (int port : List.of(member.port(), member.peerPort())) {
                if (!taken.add(NodeAddress.join(member.host(), port))) {
                    throw config.wrong(
                            server.key(),
                            "that node needs the ports %d and %d, and %d has another use on its host"
                                    .formatted(member.peerPort(), member.port(), port));
                }
            }
            members.add(member.toString());
        }
        if (!own.has(NodeSetting.SECRET_VALUE)) {
            throw new SettingException(
                    "an ensemble needs a secret that its nodes share: make one with `openssl rand -hex 32`,"
                            + " and add it to every zoo.cfg as muster.peer.secret, or set MUSTER_PEER_SECRET");
        }
        set(NodeSetting.MODE, "cluster");
        set(NodeSetting.MEMBERS, String.join(",", members));
        set(NodeSetting.OWN_ADDRESS, address.host());
        set(NodeSetting.MAIN_PORT, address.port());
    }

    private NodeAddress address(ZooServer server, String host) {
        try {
            return new NodeAddress(host, server.quorumPort() - NacosPorts.GRPC_OFFSET - 1);
        } catch (IllegalArgumentException e) {
            throw config.wrong(server.key(), "that makes no main port address: " + e.getMessage());
        }
    }

    private void limits() {
        copyNumber("tickTime", ZooKeeperSetting.TICK_MS);
        copyNumber("minSessionTimeout", ZooKeeperSetting.MIN_SESSION_TIMEOUT_MS);
        copyNumber("maxSessionTimeout", ZooKeeperSetting.MAX_SESSION_TIMEOUT_MS);
        copyNumber("jute.maxbuffer", ZooKeeperSetting.MAX_REQUEST_BYTES);
        copyNumber("znode.container.checkIntervalMs", ZooKeeperSetting.SWEEP_INTERVAL_MS);
        copyNumber("maxCnxns", PortSetting.MAX_CONNECTIONS);
        if (config.has("maxClientCnxns"))
            set(ZooKeeperSetting.MAX_CONNECTIONS_PER_ADDRESS, config.number("maxClientCnxns", Integer.MAX_VALUE));
        set(ZooKeeperSetting.ENFORCE_QUOTA, config.isOn("enforceQuota"));
        copy("4lw.commands.whitelist", ZooKeeperSetting.FOUR_LETTER_WORDS);
    }

    private void security() {
        copy("DigestAuthenticationProvider.superDigest", ZooKeeperSetting.SUPER_DIGEST);
        copy("superUser", ZooKeeperSetting.SUPER_USER);
        if (config.has("requireClientAuthScheme") || config.isOn("sessionRequireClientSASLAuth"))
            set(ZooKeeperSetting.AUTH, "required");
        String jaas = System.getProperty("java.security.auth.login.config");
        if (jaas != null) set(ZooKeeperSetting.JAAS_FILE, Path.of(jaas).toAbsolutePath());
        if (config.number("secureClientPort", MAX_PORT) != 0) {
            keyStore(
                    "ssl.",
                    ZooKeeperSetting.TLS_CERT_FILE,
                    ZooKeeperSetting.TLS_KEY_FILE,
                    ZooKeeperSetting.TLS_KEY_PASSWORD);
            String clientAuth = config.text("ssl.clientAuth", "need");
            set(ZooKeeperSetting.TLS_CLIENT_AUTH, clientAuth);
            if (!clientAuth.equalsIgnoreCase("none") || config.has("ssl.trustStore.location"))
                set(ZooKeeperSetting.TLS_TRUSTED_CA_FILE, pem("ssl.trustStore."));
        }
        if (config.isOn("sslQuorum")) {
            set(PortSetting.PEER_TLS, true);
            keyStore(
                    "ssl.quorum.", PortSetting.PEER_TLS_CHAIN, PortSetting.PEER_TLS_KEY, PortSetting.PEER_TLS_PASSWORD);
            set(PortSetting.PEER_TLS_AUTHORITIES, pem("ssl.quorum.trustStore."));
        }
    }

    private void keyStore(String prefix, Setting chain, Setting key, Setting password) {
        Path both = pem(prefix + "keyStore.");
        set(chain, both);
        set(key, both);
        copy(prefix + "keyStore.password", password);
    }

    private Path pem(String store) {
        Path file = config.path(store + "location");
        String type = config.text(store + "type", file.toString().replaceFirst(".*\\.", ""));
        if (!type.equalsIgnoreCase("pem"))
            throw config.wrong(
                    store + "location", "Muster reads only PEM; docs/zookeeper-migrating.md shows how to convert it");
        return file;
    }

    private void copyNumber(String key, Setting setting) {
        int number = config.number(key, Integer.MAX_VALUE);
        if (number != 0) set(setting, number);
    }

    private void copy(String key, Setting setting) {
        if (config.has(key)) set(setting, config.text(key, ""));
    }

    private void set(Setting setting, Object value) {
        settings.put(setting.key(), value.toString());
    }
}
