package dev.muster.server.settings;

import dev.muster.cluster.MemberList;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.PeerSecret;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes that a cluster node was told of, and which of them it is. */
public record Peering(NodeAddress self, List<NodeAddress> listed) {
    private static final Set<String> EXAMPLE_SECRETS = Set.of("security", "example", "2xxx");

    private record Source(MemberList list, String origin) {}

    /** Null for a standalone node. Throws {@link SettingException} if the mode and the member list do not agree. */
    static @Nullable Peering from(Home home, Settings settings) throws IOException {
        boolean cluster = settings.word(Setting.MODE, "standalone", "cluster").equals("cluster");
        Source source = source(home, settings);
        if (!cluster) {
            if (source == null || source.list.addresses().size() == 1) return null;
            throw new SettingException(
                    ("%s lists %d nodes, but this one is in standalone mode and would serve data of its own;"
                                    + " start it with -m cluster (or MODE=cluster), or remove the list")
                            .formatted(source.origin, source.list.addresses().size()));
        }
        if (source == null) {
            throw new SettingException("cluster mode needs a member list: write one ip:port a line in "
                    + home.clusterConf() + ", or set nacos.member.list or NACOS_SERVERS");
        }
        if (secret(settings).isEmpty() && !certificatesSuffice(settings)) {
            throw new SettingException(
                    "cluster mode needs the peer secret: set MUSTER_PEER_SECRET, or " + Setting.SECRET_KEY.key()
                            + " and " + Setting.SECRET_VALUE.key() + ", to the same text on every node");
        }
        try {
            String own = settings.has(Setting.OWN_ADDRESS) ? settings.text(Setting.OWN_ADDRESS, "") : null;
            return new Peering(source.list.findSelf(own), source.list.addresses());
        } catch (IllegalArgumentException e) {
            throw new SettingException(source.origin + ": " + e.getMessage());
        }
    }

    /** Nacos's tokens and ZooKeeper's sessions pass between nodes by the secret, so only etcd's clients can do without. */
    private static boolean certificatesSuffice(Settings settings) {
        return settings.flag(Setting.PEER_TLS, false)
                && !settings.flag(Setting.GRPC, true)
                && Stream.of(Setting.values())
                        .filter(setting -> setting.key().startsWith("muster.zookeeper."))
                        .noneMatch(settings::has);
    }

    /** Empty unless the value is set. */
    public static Optional<PeerSecret> secret(Settings settings) {
        if (!settings.has(Setting.SECRET_VALUE)) return Optional.empty();
        if (EXAMPLE_SECRETS.contains(settings.text(Setting.SECRET_VALUE, "").toLowerCase(Locale.ROOT))) {
            throw new SettingException(settings.origin(Setting.SECRET_VALUE)
                    + " is one of Nacos's examples, with which anybody could pose as a node; make one with"
                    + " `openssl rand -base64 32`, and give it to every node");
        }
        return Optional.of(
                new PeerSecret(settings.text(Setting.SECRET_KEY, "muster"), settings.text(Setting.SECRET_VALUE, "")));
    }

    /** Null if neither the file nor the setting names a node. */
    private static @Nullable Source source(Home home, Settings settings) throws IOException {
        int port = Addresses.mainPort(settings);
        List<Source> sources = new ArrayList<>();
        sources.add(parse(
                TextFile.read(home.clusterConf()).orElse(""),
                port,
                home.clusterConf().toString()));
        if (settings.has(Setting.MEMBERS))
            sources.add(parse(settings.text(Setting.MEMBERS, ""), port, settings.origin(Setting.MEMBERS)));
        sources.removeIf(source -> source.list.addresses().isEmpty());
        if (sources.stream()
                        .map(source -> Set.copyOf(source.list.addresses()))
                        .distinct()
                        .count()
                > 1) {
            throw new SettingException(sources.get(0).origin + " and " + sources.get(1).origin
                    + " list different nodes; keep one of the two");
        }
        return sources.isEmpty() ? null : sources.get(0);
    }

    private static Source parse(String text, int mainPort, String origin) {
        try {
            return new Source(MemberList.parse(text, mainPort), origin);
        } catch (IllegalArgumentException e) {
            throw new SettingException(origin + ": " + e.getMessage());
        }
    }
}
