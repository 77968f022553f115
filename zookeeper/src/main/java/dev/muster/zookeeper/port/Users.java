package dev.muster.zookeeper.port;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Whom the server knows. ZooKeeper's digest scheme takes any name with any password, so it authenticates only those named here.
 *
 * @param required whether a client must be authenticated before anything else is answered
 * @param passwords by user
 * @param superDigest the digest id of a super user
 * @param superUser the SASL name or X.509 subject of a super user
 */
public record Users(
        boolean required,
        Map<String, String> passwords,
        @Nullable String superDigest,
        @Nullable String superUser) {
    /** Without the secrets. */
    @Override
    public String toString() {
        return passwords.keySet().toString();
    }
}
