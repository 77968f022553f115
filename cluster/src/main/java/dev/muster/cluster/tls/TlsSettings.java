package dev.muster.cluster.tls;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one kind of port speaks TLS.
 *
 * @param password of the key; empty if it is not encrypted
 * @param authorities who may vouch for the other end; null if it is never asked for a certificate
 * @param protocols empty for TLS 1.2 and 1.3
 * @param ciphers empty for Java's choice
 */
public record TlsSettings(
        Path chain,
        Path key,
        String password,
        @Nullable Path authorities,
        List<String> protocols,
        List<String> ciphers) {
    public TlsSettings {
        protocols = List.copyOf(protocols);
        ciphers = List.copyOf(ciphers);
    }

    /** Without the password. */
    @Override
    public String toString() {
        return "TLS with " + chain;
    }
}
