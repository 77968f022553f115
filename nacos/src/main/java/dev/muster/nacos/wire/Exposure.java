package dev.muster.nacos.wire;

import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Whom a node trusts without a login.
 *
 * @param clientsOpen whether client routes need no login
 * @param loopbackOnly whether only this machine reaches the ports
 * @param hostNames what an open loopback node may be called, besides an address or {@code localhost}; in lower case
 * @param proxies whose {@code X-Forwarded-For} is believed
 */
public record Exposure(
        boolean clientsOpen, boolean loopbackOnly, Set<String> hostNames, List<IpSubnetFilterRule> proxies) {
    /** Such a node relies on being out of reach, which a browser on its machine must not undo. */
    public boolean isOpenOnLoopback() {
        return clientsOpen && loopbackOnly;
    }

    /** A web page can point a name of its own at 127.0.0.1, and so become same-origin. It cannot do that with these. */
    public boolean answersTo(String hostAndPort) {
        int end = hostAndPort.startsWith("[") ? hostAndPort.indexOf(']') + 1 : hostAndPort.indexOf(':');
        String host = (end < 0 ? hostAndPort : hostAndPort.substring(0, end)).toLowerCase(Locale.ROOT);
        if (host.endsWith(".")) host = host.substring(0, host.length() - 1);
        return NetUtil.isValidIpV4Address(host)
                || NetUtil.isValidIpV6Address(host)
                || host.equals("localhost")
                || host.endsWith(".localhost")
                || hostNames.contains(host);
    }

    /** The nearest sender that is not one of the proxies. What stands further left is that sender's own claim. */
    public InetAddress client(InetAddress peer, List<String> forwardedFor) {
        String[] hops = String.join(",", forwardedFor).split(",", -1);
        InetAddress client = peer;
        for (int at = hops.length - 1; at >= 0 && isProxy(client); at--) {
            InetAddress before = NetUtil.createInetAddressFromIpAddressString(hops[at].strip());
            if (before == null) break;
            client = before;
        }
        return client;
    }

    private boolean isProxy(InetAddress address) {
        InetSocketAddress socket = new InetSocketAddress(address, 0);
        return proxies.stream().anyMatch(range -> range.matches(socket));
    }
}
