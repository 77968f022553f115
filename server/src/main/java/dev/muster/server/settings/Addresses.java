package dev.muster.server.settings;

import dev.muster.cluster.NodeAddress;
import dev.muster.nacos.NacosPorts;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a node listens. Mistakes throw {@link SettingException}. */
public final class Addresses {
    public static final int DEFAULT_PORT = 8848;

    private static final String LOOPBACK = "127.0.0.1";
    private static final int MAX_MAIN_PORT = 65535 - NacosPorts.GRPC_OFFSET - 1;

    private Addresses() {}

    public static int mainPort(Settings settings) {
        return settings.integer(Setting.MAIN_PORT, 1, MAX_MAIN_PORT, DEFAULT_PORT);
    }

    /** Where a command on this machine finds the node that these settings describe. */
    public static NodeAddress local(Settings settings) {
        InetAddress first =
                settings.has(Setting.BIND) ? stated(settings, Setting.BIND).get(0) : null;
        String host = first == null || first.isAnyLocalAddress() ? LOOPBACK : NetUtil.toAddressString(first);
        // Several nodes on one machine tell themselves apart by their loopback address.
        String own = settings.text(Setting.OWN_ADDRESS, "");
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(own);
        return new NodeAddress(
                first == null && literal != null && literal.isLoopbackAddress() ? own : host, mainPort(settings));
    }

    /** Those of {@code muster.bind}; by default loopback and, in a cluster, the node's own address. */
    static List<String> toBind(Settings settings, @Nullable Peering peering) {
        if (settings.has(Setting.BIND)) return toBind(settings, Setting.BIND);
        if (peering == null) return List.of(LOOPBACK);
        InetAddress own;
        try {
            own = InetAddress.getByName(peering.self().host());
        } catch (UnknownHostException e) {
            throw new SettingException("this node's own name, " + peering.self().host()
                    + ", does not resolve; mend that, or set muster.bind");
        }
        if (own.isLoopbackAddress()) return List.of(NetUtil.toAddressString(own));
        return List.of(NetUtil.toAddressString(own), LOOPBACK);
    }

    /** Those of a setting that was given. */
    static List<String> toBind(Settings settings, Setting bind) {
        List<InetAddress> stated = stated(settings, bind);
        // The wildcard takes in every other address, and binding one beside it would fail.
        return stated.stream().filter(InetAddress::isAnyLocalAddress).findAny().map(List::of).orElse(stated).stream()
                .map(NetUtil::toAddressString)
                .distinct()
                .toList();
    }

    static boolean areLoopback(List<String> bound) {
        return bound.stream()
                .map(NetUtil::createInetAddressFromIpAddressString)
                .allMatch(address -> address != null && address.isLoopbackAddress());
    }

    private static List<InetAddress> stated(Settings settings, Setting bind) {
        String form = "must be addresses or host names of this machine, with no port";
        List<InetAddress> addresses = new ArrayList<>();
        for (String name : settings.items(bind)) {
            try {
                addresses.add(InetAddress.getByName(name));
            } catch (UnknownHostException e) {
                throw settings.wrong(bind, form);
            }
        }
        if (addresses.isEmpty()) throw settings.wrong(bind, form);
        return addresses;
    }
}
