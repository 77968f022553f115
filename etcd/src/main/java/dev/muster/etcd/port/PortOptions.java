package dev.muster.etcd.port;

import dev.muster.cluster.tls.Tls;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the etcd port is opened.
 *
 * @param tls null if it is plain
 * @param needsCertificates clients must show one, and its common name is their user
 * @param needsAuth nothing is served while etcd's auth is off
 * @param rootPassword null unless the node is to set up root and turn auth on
 * @param progressInterval how often a quiet watcher that asked for it is told the revision
 */
public record PortOptions(
        List<String> addresses,
        int port,
        @Nullable Tls tls,
        boolean needsCertificates,
        boolean needsAuth,
        @Nullable String rootPassword,
        Duration tokenTtl,
        Duration progressInterval) {
    /** Without the password. */
    @Override
    public String toString() {
        return "port " + port + " of " + addresses;
    }
}
