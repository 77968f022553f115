package dev.muster.zookeeper.port;

import dev.muster.cluster.tls.Tls;
import io.vertx.core.http.ClientAuth;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the ZooKeeper ports behave.
 *
 * @param port for plain text; zero if it is off
 * @param maxPerAddress connections from one client address; zero for no limit
 * @param enforceQuota whether the hard limits under /zookeeper/quota refuse writes
 * @param words the four-letter words that are answered
 */
public record PortOptions(
        List<String> addresses,
        int port,
        @Nullable Secure secure,
        Timeouts timeouts,
        int maxRequestBytes,
        int maxConnections,
        int maxPerAddress,
        boolean enforceQuota,
        Set<String> words,
        Users users) {
    public static final List<String> WORDS = List.of(
            "conf", "cons", "crst", "dirs", "dump", "envi", "isro", "mntr", "ruok", "srst", "srvr", "stat", "wchc",
            "wchp", "wchs");

    /** The port that speaks TLS. */
    public record Secure(int port, Tls tls, ClientAuth clientAuth) {}

    /** The bounds of a session's timeout. The tick is only reported. */
    public record Timeouts(int tickMs, int minMs, int maxMs) {}
}
