package dev.muster.cluster;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Where a node is reached, as {@code cluster.conf} writes it. Spellings of one literal or name are equal; nothing is
 * resolved.
 *
 * @param port the main port, from which the others follow
 */
public record NodeAddress(String host, int port) {
    static final int PEER_PORT_OFFSET = 1001;
    private static final int MAX_PORT = 65_535 - PEER_PORT_OFFSET;
    private static final Pattern NAME = Pattern.compile("(?![0-9.]+$)(?!.*\\.\\.)[a-z0-9_][a-z0-9_.-]{0,253}");
    private static final Pattern PORT = Pattern.compile("[0-9]{1,5}");

    /** Throws {@link IllegalArgumentException}, naming the cause, if this cannot be a node's address. */
    public NodeAddress {
        host = canonical(host);
        if (port < 1 || port > MAX_PORT) {
            throw new IllegalArgumentException("port %d is not between 1 and %d (peers use the main port + %d)"
                    .formatted(port, MAX_PORT, PEER_PORT_OFFSET));
        }
    }

    /** Reads {@code host}, {@code host:port}, {@code [ipv6]:port} or a bare IPv6 address. */
    public static NodeAddress parse(String text, int defaultPort) {
        String address = text.strip();
        if (address.contains("://")) {
            throw new IllegalArgumentException("write host:port, without a scheme such as http://");
        }
        int colon = address.lastIndexOf(':');
        boolean hasPort = colon > 0 && (address.charAt(colon - 1) == ']' || address.indexOf(':') == colon);
        if (!hasPort) {
            return new NodeAddress(address, defaultPort);
        }
        String port = address.substring(colon + 1);
        if (!PORT.matcher(port).matches()) {
            throw new IllegalArgumentException("'" + port + "' is not a port number");
        }
        return new NodeAddress(address.substring(0, colon), Integer.parseInt(port));
    }

    public int peerPort() {
        return port + PEER_PORT_OFFSET;
    }

    /** A host and any port, as a URL has them. */
    public static String join(String host, int port) {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    @Override
    public String toString() {
        return join(host, port);
    }

    private static String canonical(String host) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        if (literal != null) {
            if (literal.isAnyLocalAddress()) {
                throw new IllegalArgumentException(host + " means every interface; other nodes cannot dial it");
            }
            int zone = host.indexOf('%');
            return NetUtil.toAddressString(literal)
                    + (zone < 0 ? "" : host.substring(zone).replace("]", ""));
        }
        String name = host.toLowerCase(Locale.ROOT);
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("'" + host + "' is neither an IP address nor a host name");
        }
        return name;
    }
}
