package dev.muster.server.settings;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A {@code server.N} line. Its quorum port is Muster's peer port, so firewalls carry over; the election port stays unused.
 *
 * @param clientHost empty, as {@code clientPort} is zero, if the line names none
 */
record ZooServer(String key, long id, String host, int quorumPort, String clientHost, int clientPort) {
    private static final String HOST = "(\\[[^]]+]|[^:;|\\[\\]]+)";
    private static final Pattern LINE = Pattern.compile(
            "(?i)" + HOST + ":(\\d{1,5})(?::\\d{1,5})?(?::(participant|observer))?(?:;(?:" + HOST + ":)?(\\d{1,5}))?");

    static List<ZooServer> all(ZooCfg config) {
        return config.keysLike("server\\.\\d{1,18}").stream()
                .map(key -> read(config, key))
                .toList();
    }

    private static ZooServer read(ZooCfg config, String key) {
        Matcher line = LINE.matcher(config.text(key, "").replaceAll("\\s*([:;])\\s*", "$1"));
        if (!line.matches())
            throw config.wrong(key, "must be one address, as in HOST:2888:3888 or HOST:2888:3888;2181");
        if ("observer".equalsIgnoreCase(line.group(3)))
            throw config.wrong(
                    key, "zoo.cfg can list no observers; start the voters, then run 'muster cluster add --observer'");
        return new ZooServer(
                key,
                Long.parseLong(key.substring(key.indexOf('.') + 1)),
                bare(line.group(1)),
                Integer.parseInt(line.group(2)),
                line.group(4) == null ? "" : bare(line.group(4)),
                line.group(5) == null ? 0 : Integer.parseInt(line.group(5)));
    }

    private static String bare(String host) {
        return host.replaceAll("[\\[\\]]", "");
    }

    /** Containers often give their own line such an address. */
    boolean isWildcard() {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        return literal != null && literal.isAnyLocalAddress();
    }
}
