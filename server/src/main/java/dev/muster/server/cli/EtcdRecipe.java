package dev.muster.server.cli;

import dev.muster.cluster.NodeAddress;
import dev.muster.nacos.NacosPorts;
import dev.muster.server.settings.Setting;
import dev.muster.server.settings.SettingException;
import dev.muster.server.settings.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Turns etcd's flags into Muster's settings. A peer URL names Muster's peer port, so that firewalls and port mappings
 * carry over; the main port follows from it. Mistakes throw {@link SettingException}.
 */
final class EtcdRecipe {
    private static final Pattern URL = Pattern.compile("(?i)(https?)://(\\[[^]]+]|[^:/@\\s]+):(\\d{1,5})/?");
    private static final String PEER_URL = "http://localhost:2380";

    private final EtcdFlags flags;
    private final String name;
    private final Map<String, String> settings = new LinkedHashMap<>();

    private record Url(boolean secure, String host, int port) {}

    EtcdRecipe(EtcdFlags flags) {
        this.flags = flags;
        this.name = flags.text("name", "default");
    }

    /** The data folder is Muster's home. */
    Path home() {
        Path home = Path.of(flags.text("data-dir", name + ".etcd"));
        if (Files.exists(home.resolve("member"))) {
            throw new SettingException(home + " holds etcd's own data, which Muster cannot read; choose another"
                    + " --data-dir, and copy the keys with `muster import etcd`");
        }
        return home;
    }

    /** {@code own} is what the operator has set in Muster's own words. */
    Map<String, String> settings(Settings own) {
        Url client = listen("listen-client-urls", "http://localhost:2379", Setting.ETCD_BIND);
        Url peer = listen("listen-peer-urls", PEER_URL, Setting.BIND);
        int mainPort =
                node("listen-peer-urls", new Url(false, "localhost", peer.port)).port();
        if (client.port == mainPort || client.port == peer.port)
            throw flags.wrong("listen-client-urls", "the peer URL takes the ports " + peer.port + " and " + mainPort);
        set(Setting.ETCD_PORT, client.port);
        set(Setting.MAIN_PORT, mainPort);
        members(peer, own);
        clientTls(client);
        peerTls(peer);

        set(Setting.ETCD_NAME, name);
        copy("advertise-client-urls", Setting.ETCD_ADVERTISE_URLS);
        copy("election-timeout", Setting.ELECTION_TIMEOUT_MS);
        if (!flags.text("quota-backend-bytes", "").equals("0")) copy("quota-backend-bytes", Setting.ETCD_QUOTA_BYTES);
        copy("auto-compaction-mode", Setting.ETCD_COMPACTION_MODE);
        copy("auto-compaction-retention", Setting.ETCD_COMPACTION_RETENTION);
        copy("auth-token-ttl", Setting.ETCD_TOKEN_SECONDS);
        copy("experimental-watch-progress-notify-interval", Setting.ETCD_PROGRESS_INTERVAL);
        copy("watch-progress-notify-interval", Setting.ETCD_PROGRESS_INTERVAL);

        // Nacos's gRPC port is one below the peer port, which is where etcd's client port usually is.
        if (!own.has(Setting.GRPC)) set(Setting.GRPC, false);
        if (!own.has(Setting.CONSOLE_ENABLED) && !own.has(Setting.CONSOLE_PORT)) set(Setting.CONSOLE_ENABLED, false);
        return settings;
    }

    private Url listen(String flag, String absent, Setting bind) {
        List<Url> urls =
                items(flags.text(flag, absent)).map(url -> url(flag, url)).toList();
        if (urls.stream()
                        .map(url -> new Url(url.secure, "", url.port))
                        .distinct()
                        .count()
                != 1) throw flags.wrong(flag, "its URLs must have one port and one scheme");
        set(bind, urls.stream().map(Url::host).collect(Collectors.joining(",")));
        return urls.get(0);
    }

    private void members(Url listening, Settings own) {
        if (!flags.text("initial-cluster-state", "new").matches("new|existing"))
            throw flags.wrong("initial-cluster-state", "must be new or existing");
        Map<String, Url> members = new LinkedHashMap<>();
        items(flags.text("initial-cluster", "")).forEach(member -> {
            String[] parts = member.split("=", 2);
            if (parts.length < 2) throw flags.wrong("initial-cluster", "each member must be NAME=URL");
            if (members.put(parts[0].strip(), url("initial-cluster", parts[1])) != null)
                throw flags.wrong("initial-cluster", "a member can have only one peer URL");
        });
        Url self = members.get(name);
        if (self == null && !members.isEmpty())
            throw flags.wrong("initial-cluster", "it has no member with this node's --name, " + name);
        boolean secret = own.has(Setting.SECRET_VALUE);
        if (self == null || (members.size() == 1 && !secret)) {
            if (flags.text("initial-cluster-state", "").equals("existing"))
                throw flags.wrong("initial-cluster-state", "--initial-cluster names no other member");
            set(Setting.MODE, "standalone");
            return;
        }
        String advertised = "initial-advertise-peer-urls";
        if (flags.has(advertised)
                && !url(advertised, flags.text(advertised, "")).equals(self))
            throw flags.wrong(advertised, "--initial-cluster has another URL for " + name);
        if (self.port != listening.port)
            throw flags.wrong("listen-peer-urls", "the other members dial port " + self.port);
        if (members.values().stream().anyMatch(url -> url.secure != listening.secure))
            throw flags.wrong("initial-cluster", "all peer URLs must have the scheme of --listen-peer-urls");
        if (!secret && !listening.secure) {
            throw new SettingException("a cluster needs the peer secret: make one with `openssl rand -hex 32`, and"
                    + " give it to every node as MUSTER_PEER_SECRET; or use https peer URLs, with certificates");
        }
        set(Setting.MODE, "cluster");
        set(Setting.OWN_ADDRESS, self.host);
        set(
                Setting.MEMBERS,
                members.values().stream()
                        .map(url -> node("initial-cluster", url).toString())
                        .collect(Collectors.joining(",")));
    }

    private void clientTls(Url client) {
        String listen = "listen-client-urls";
        file("cert-file", Setting.ETCD_TLS_CHAIN, listen, client, true);
        file("key-file", Setting.ETCD_TLS_KEY, listen, client, true);
        boolean mutual = flags.isOn("client-cert-auth");
        if (mutual && !flags.has("trusted-ca-file"))
            throw flags.wrong("client-cert-auth", "that needs --trusted-ca-file");
        file("trusted-ca-file", Setting.ETCD_TLS_AUTHORITIES, listen, client, false);
    }

    /** Over TLS, Muster's nodes always check each other's certificates. */
    private void peerTls(Url peer) {
        String listen = "listen-peer-urls";
        file("peer-cert-file", Setting.PEER_TLS_CHAIN, listen, peer, true);
        file("peer-key-file", Setting.PEER_TLS_KEY, listen, peer, true);
        file("peer-trusted-ca-file", Setting.PEER_TLS_AUTHORITIES, listen, peer, true);
        if (flags.isOn("peer-client-cert-auth") && !peer.secure)
            throw flags.wrong("peer-client-cert-auth", "--listen-peer-urls is not https");
        if (peer.secure) set(Setting.PEER_TLS, true);
    }

    /** etcd ignores a certificate beside a plain URL; Muster never gives less protection than was asked for. */
    private void file(String flag, Setting setting, String listen, Url url, boolean neededForTls) {
        if (flags.has(flag)) {
            if (!url.secure) throw flags.wrong(flag, "--" + listen + " is not https");
            set(setting, Path.of(flags.text(flag, "")).toAbsolutePath());
        } else if (url.secure && neededForTls) {
            throw flags.wrong(listen, "https needs --" + flag);
        }
    }

    private NodeAddress node(String flag, Url peer) {
        try {
            return new NodeAddress(peer.host, peer.port - NacosPorts.GRPC_OFFSET - 1);
        } catch (IllegalArgumentException e) {
            throw flags.wrong(flag, "that makes no address for the main port: " + e.getMessage());
        }
    }

    private Url url(String flag, String text) {
        Matcher url = URL.matcher(text.strip());
        int port = url.matches() ? Integer.parseInt(url.group(3)) : 0;
        if (port < 1 || port > 65_535) throw flags.wrong(flag, "'" + text + "' is not http(s)://HOST:PORT");
        return new Url(
                url.group(1).equalsIgnoreCase("https"),
                url.group(2).replaceAll("^\\[|]$", "").toLowerCase(Locale.ROOT),
                port);
    }

    private static Stream<String> items(String list) {
        return Stream.of(list.split(",", -1)).filter(item -> !item.isBlank());
    }

    private void copy(String flag, Setting setting) {
        if (flags.has(flag)) set(setting, flags.text(flag, ""));
    }

    private void set(Setting setting, Object value) {
        settings.put(setting.key(), value.toString());
    }
}
