package dev.muster.server.settings;

import dev.muster.cluster.NodeAddress;
import dev.muster.nacos.NacosPorts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns a zoo.cfg and its myid into Muster's settings. Mistakes throw {@link SettingException}. */
public final class ZooRecipe {
    /** Puts the main port at 1887 for clients at 2181, where it also is in a cluster whose quorum port is 2888. */
    private static final int MAIN_BELOW_CLIENT_PORT = 294;

    private static final int MAX_PORT = 65_535;
    private static final String EVERY_ADDRESS = "0.0.0.0";
    private static final String SASL_REQUIRED = "sessionRequireClientSASLAuth";
    private static final String JAAS_PROPERTY = "java.security.auth.login.config";
    private static final String MYID_RULE = " must hold the N of this node's server.N line, and nothing else";

    private final ZooCfg config;
    private final Properties jvm;
    private final Home home;
    private final Settings settings;

    /** The flags beat the environment, that beats Muster's own lines in the file, and those beat ZooKeeper's. */
    public ZooRecipe(Path file, Properties jvm, Map<String, String> environment, Map<String, String> flags)
            throws IOException {
        this.jvm = jvm;
        config = new ZooCfg(file);
        home = chooseHome();
        settings = Settings.load(home.properties(), environment, flags);
        settings.fallBackOn(
                config.keysLike("(muster|nacos)\\..*").stream()
                        .collect(Collectors.toMap(key -> key, key -> config.text(key, ""))),
                config.place());
        refuseJvmFlags();
        addresses();
        limits();
        logins();
        tls();
        config.refuseTheRest();
        set(Setting.GRPC, false);
        set(Setting.CONSOLE_ENABLED, settings.has(Setting.CONSOLE_PORT));
    }

    public Home home() {
        return home;
    }

    public Settings settings() {
        return settings;
    }

    /** Muster keeps everything in one folder, so that is on the disk which was chosen for the log. */
    private Home chooseHome() {
        Path data = config.path("dataDir");
        Path chosen = config.has("dataLogDir") ? config.path("dataLogDir") : data;
        for (Path folder : List.of(data, chosen)) {
            if (Files.exists(folder.resolve("version-2"))) {
                throw new SettingException(folder + " holds ZooKeeper's own data, which Muster cannot read; choose an"
                        + " empty folder, and copy the znodes with `muster import zookeeper`");
            }
        }
        if (!chosen.equals(data) && Files.exists(new Home(data).data()))
            throw config.wrong(
                    "dataLogDir", "this node's data is in " + new Home(data).data() + "; move that folder there");
        return new Home(chosen);
    }

    /** Whoever brings ZooKeeper's flags along counts on them, and some decide who is let in. */
    private void refuseJvmFlags() {
        String unread = jvm.stringPropertyNames().stream()
                .filter(name -> name.matches("(zookeeper|znode|jute)\\..*"))
                .sorted()
                .collect(Collectors.joining(", -D"));
        if (unread.isEmpty()) return;
        throw new SettingException("Muster does not read -D" + unread + "; write each as a line " + config.place()
                + ", with no \"zookeeper.\" before it, or leave it out");
    }

    private void addresses() throws IOException {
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
        set(Setting.ZOOKEEPER_PORT, port, "clientPort");
        set(Setting.ZOOKEEPER_SECURE_PORT, securePort, "secureClientPort");
        set(Setting.ZOOKEEPER_BIND, secureHost, "the client port's address");

        boolean everywhere = config.isOn("quorumListenOnAllIPs");
        if (self == null || servers.size() == 1) {
            int client = port == 0 ? securePort : port;
            int main = client - MAIN_BELOW_CLIENT_PORT;
            if ((main < 1 || main == securePort) && !settings.has(Setting.MAIN_PORT))
                throw new SettingException(
                        "the client ports leave no room for the main port; set " + Setting.MAIN_PORT.key());
            set(Setting.MODE, "standalone");
            set(Setting.MAIN_PORT, main);
            return;
        }
        if (everywhere || self.isWildcard()) set(Setting.BIND, EVERY_ADDRESS);
        cluster(servers, self, List.of(port, securePort));
    }

    private ZooServer self(List<ZooServer> servers) throws IOException {
        Path file = config.path("dataDir").resolve("myid");
        String id = TextFile.read(file)
                .orElseThrow(() -> new SettingException(file + " does not exist; it" + MYID_RULE))
                .strip()
                .lines()
                .findFirst()
                .orElse("")
                .strip();
        if (!id.matches("\\d{1,18}")) throw new SettingException(file + MYID_RULE);
        return servers.stream()
                .filter(server -> server.id() == Long.parseLong(id))
                .findFirst()
                .orElseThrow(() -> config.wrong("server." + id, file + " says that it is this node"));
    }

    private void cluster(List<ZooServer> servers, ZooServer self, List<Integer> clientPorts) {
        String ownHost = self.isWildcard() ? settings.text(Setting.OWN_ADDRESS, "") : self.host();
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
        if (!settings.has(Setting.SECRET_VALUE)) {
            throw new SettingException(
                    "an ensemble needs a secret that its nodes share: make one with `openssl rand -hex 32`,"
                            + " and add it to every zoo.cfg as muster.peer.secret, or set MUSTER_PEER_SECRET");
        }
        set(Setting.MODE, "cluster");
        set(Setting.MEMBERS, String.join(",", members));
        set(Setting.OWN_ADDRESS, address.host());
        set(Setting.MAIN_PORT, address.port());
    }

    private NodeAddress address(ZooServer server, String host) {
        try {
            return new NodeAddress(host, server.quorumPort() - NacosPorts.GRPC_OFFSET - 1);
        } catch (IllegalArgumentException e) {
            throw config.wrong(server.key(), "that makes no main port address: " + e.getMessage());
        }
    }

    private void limits() {
        copyNumber("tickTime", Setting.ZOOKEEPER_TICK_MS);
        copyNumber("minSessionTimeout", Setting.ZOOKEEPER_MIN_SESSION_TIMEOUT_MS);
        copyNumber("maxSessionTimeout", Setting.ZOOKEEPER_MAX_SESSION_TIMEOUT_MS);
        copyNumber("jute.maxbuffer", Setting.ZOOKEEPER_MAX_REQUEST_BYTES);
        copyNumber("znode.container.checkIntervalMs", Setting.ZOOKEEPER_SWEEP_INTERVAL_MS);
        copyNumber("maxCnxns", Setting.MAX_CONNECTIONS);
        if (config.has("maxClientCnxns"))
            set(Setting.ZOOKEEPER_MAX_CONNECTIONS_PER_ADDRESS, config.number("maxClientCnxns", Integer.MAX_VALUE));
        set(Setting.ZOOKEEPER_ENFORCE_QUOTA, config.isOn("enforceQuota"));
        copy("4lw.commands.whitelist", Setting.ZOOKEEPER_FOUR_LETTER_WORDS);
    }

    private void logins() {
        copy("DigestAuthenticationProvider.superDigest", Setting.ZOOKEEPER_SUPER_DIGEST);
        List<String> superUsers = config.keysLike("superUser(\\..+)?|X509AuthenticationProvider\\.superUser");
        if (superUsers.size() > 1)
            throw config.wrong(superUsers.get(1), "Muster has one super user, and " + superUsers.get(0) + " names it");
        superUsers.forEach(key -> copy(key, Setting.ZOOKEEPER_SUPER_USER));
        boolean required = config.isOn(SASL_REQUIRED);
        if (required
                && settings.word(Setting.ZOOKEEPER_AUTH, "required", "open").equals("open"))
            throw settings.wrong(Setting.ZOOKEEPER_AUTH, SASL_REQUIRED + " " + config.place() + " asks for a login");
        // ZooKeeper 3.9 ignores this key, so a working ensemble may have it and yet be open.
        if (config.has("requireClientAuthScheme") || required) set(Setting.ZOOKEEPER_AUTH, "required");
        String jaas = jvm.getProperty(JAAS_PROPERTY);
        if (jaas != null) {
            settings.fallBackOn(
                    Setting.ZOOKEEPER_JAAS_FILE, Path.of(jaas).toAbsolutePath().toString(), "-D" + JAAS_PROPERTY);
        }
    }

    private void tls() {
        if (config.number("secureClientPort", MAX_PORT) != 0) {
            keyStore(
                    "ssl.",
                    Setting.ZOOKEEPER_TLS_CERT_FILE,
                    Setting.ZOOKEEPER_TLS_KEY_FILE,
                    Setting.ZOOKEEPER_TLS_KEY_PASSWORD);
            String clientAuth = config.text("ssl.clientAuth", "need");
            set(Setting.ZOOKEEPER_TLS_CLIENT_AUTH, clientAuth, "ssl.clientAuth");
            if (!clientAuth.equalsIgnoreCase("none") || config.has("ssl.trustStore.location"))
                set(Setting.ZOOKEEPER_TLS_TRUSTED_CA_FILE, pem("ssl.trustStore."));
        }
        if (config.isOn("sslQuorum")) {
            set(Setting.PEER_TLS, true);
            keyStore("ssl.quorum.", Setting.PEER_TLS_CHAIN, Setting.PEER_TLS_KEY, Setting.PEER_TLS_PASSWORD);
            set(Setting.PEER_TLS_AUTHORITIES, pem("ssl.quorum.trustStore."));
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
        if (!type.equalsIgnoreCase("pem")) {
            throw config.wrong(
                    store + (config.has(store + "type") ? "type" : "location"),
                    "Muster reads only PEM; docs/zookeeper-migrating.md shows how to convert the store");
        }
        return file;
    }

    private void copyNumber(String key, Setting setting) {
        int number = config.number(key, Integer.MAX_VALUE);
        if (number != 0) set(setting, number, key);
    }

    private void copy(String key, Setting setting) {
        if (config.has(key)) set(setting, config.text(key, ""), key);
    }

    private void set(Setting setting, Object value) {
        set(setting, value, "the " + setting.key() + " that follows from the keys");
    }

    /** {@code blamed} is what a message about the value calls it. */
    private void set(Setting setting, Object value, String blamed) {
        settings.fallBackOn(setting, value.toString(), blamed + " " + config.place());
    }
}
