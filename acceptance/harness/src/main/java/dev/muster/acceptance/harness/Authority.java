package dev.muster.acceptance.harness;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** A certificate authority that a test makes with OpenSSL. */
public final class Authority {
    public static final String SERVER = "nacos.remote.server.rpc.tls.";
    public static final String PEER = "nacos.remote.peer.rpc.tls.";

    private static final String STORE_PASSWORD = "test";

    /** A certificate and its key, as PEM files. */
    public record Issued(Path certificate, Path key) {
        /** Turns TLS on with the settings that begin with {@code prefix}. */
        public Node secure(Node node, String prefix) {
            return node.set(prefix + "enableTls", true)
                    .set(prefix + "certChainFile", "file:" + certificate)
                    .set(prefix + "certPrivateKey", key);
        }
    }

    private final Sandbox sandbox;
    private final Issued own;

    public Authority(Sandbox sandbox, String name) throws IOException {
        Prerequisites.requireCommand(sandbox, "openssl", "version");
        this.sandbox = sandbox;
        own = create(name);
    }

    public Path certificate() {
        return own.certificate;
    }

    /** For either end of a connection. */
    public Issued issue(String ipAddress) throws IOException {
        return create(
                ipAddress,
                "-CA",
                own.certificate.toString(),
                "-CAkey",
                own.key.toString(),
                "-addext",
                "basicConstraints=CA:FALSE",
                "-addext",
                "subjectAltName=IP:" + ipAddress);
    }

    /** Trusts this authority alone. */
    public SSLContext clientContext(@Nullable Issued shown) throws IOException, GeneralSecurityException {
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        try (InputStream in = Files.newInputStream(own.certificate)) {
            trusted.setCertificateEntry(
                    "authority", CertificateFactory.getInstance("X.509").generateCertificate(in));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(shown == null ? null : store(shown), STORE_PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    private KeyStore store(Issued issued) throws IOException, GeneralSecurityException {
        Path store = issued.key.resolveSibling("store.p12");
        sandbox.execute(
                "openssl",
                "pkcs12",
                "-export",
                "-in",
                issued.certificate.toString(),
                "-inkey",
                issued.key.toString(),
                "-passout",
                "pass:" + STORE_PASSWORD,
                "-out",
                store.toString());
        return KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray());
    }

    private Issued create(String name, String... more) throws IOException {
        Path folder = sandbox.folder("tls");
        var issued = new Issued(folder.resolve("cert.pem"), folder.resolve("key.pem"));
        var command = new ArrayList<>(
                List.of("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30".split(" ")));
        command.addAll(List.of(
                "-subj", "/CN=" + name, "-out", issued.certificate.toString(), "-keyout", issued.key.toString()));
        command.addAll(List.of(more));
        sandbox.execute(command.toArray(String[]::new));
        return issued;
    }
}
