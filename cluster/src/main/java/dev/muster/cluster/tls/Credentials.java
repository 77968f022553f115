package dev.muster.cluster.tls;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;

/** A private key and its certificate, which match and are valid now. Failures are written for the operator. */
public final class Credentials {
    private static final String ANY_PURPOSE = "2.5.29.37.0";

    /** The ends of a connection that a certificate may be limited to. */
    public enum Purpose {
        SERVER("serverAuth", "1.3.6.1.5.5.7.3.1"),
        CLIENT("clientAuth", "1.3.6.1.5.5.7.3.2");

        private final String usage;
        private final String oid;

        Purpose(String usage, String oid) {
            this.usage = usage;
            this.oid = oid;
        }
    }

    private final Path file;
    private final X509Certificate certificate;
    private final KeyManagerFactory keyManagers;

    /** The certificates may stand in any order, and in one file with the key. */
    public static Credentials read(Path chain, Path key, String password) throws IOException {
        return new Credentials(PemFile.read(chain), PemFile.read(key), password);
    }

    Credentials(PemFile chainFile, PemFile keyFile, String password) throws IOException {
        file = chainFile.path();
        List<X509Certificate> all = chainFile.certificates();
        PrivateKey key = keyFile.privateKey(password);
        certificate = all.stream()
                .filter(candidate -> belongs(key, candidate))
                .findFirst()
                .orElseThrow(() ->
                        new IOException("the key in " + keyFile + " does not belong to a certificate in " + file));
        Optional<String> lapse = lapse(certificate);
        if (lapse.isPresent()) throw new IOException("the certificate in " + file + " " + lapse.get());
        try {
            KeyStore store = emptyStore();
            store.setKeyEntry("own", key, new char[0], chain(certificate, all));
            keyManagers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keyManagers.init(store, new char[0]);
        } catch (GeneralSecurityException e) {
            throw new IOException("Java cannot use the certificate in " + file + ": " + e.getMessage(), e);
        }
    }

    public X509Certificate certificate() {
        return certificate;
    }

    public KeyManagerFactory keyManagers() {
        return keyManagers;
    }

    public boolean allows(Purpose purpose) throws IOException {
        try {
            List<String> usages = certificate.getExtendedKeyUsage();
            return usages == null || usages.contains(purpose.oid) || usages.contains(ANY_PURPOSE);
        } catch (CertificateParsingException e) {
            throw new IOException("the certificate in " + file + " is damaged", e);
        }
    }

    /** Every other end would refuse a certificate that is not for the purpose, and say less clearly why. */
    public void require(Purpose purpose) throws IOException {
        if (!allows(purpose)) {
            throw new IOException(
                    "the certificate in " + file + " needs " + purpose.usage + " in its extendedKeyUsage");
        }
    }

    /** Why the certificate is not valid now, to follow its name in a sentence. */
    static Optional<String> lapse(X509Certificate certificate) {
        Instant now = Instant.now();
        Instant first = certificate.getNotBefore().toInstant();
        Instant last = certificate.getNotAfter().toInstant();
        if (now.isAfter(last)) return Optional.of("expired at " + last);
        return now.isBefore(first) ? Optional.of("is not valid before " + first) : Optional.empty();
    }

    static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static X509Certificate[] chain(X509Certificate own, List<X509Certificate> all) {
        List<X509Certificate> chain = new ArrayList<>(List.of(own));
        for (int i = 0; i < chain.size(); i++) {
            X509Certificate last = chain.get(i);
            all.stream()
                    .filter(other -> !chain.contains(other)
                            && other.getSubjectX500Principal().equals(last.getIssuerX500Principal()))
                    .findFirst()
                    .ifPresent(chain::add);
        }
        return chain.toArray(X509Certificate[]::new);
    }

    private static boolean belongs(PrivateKey key, X509Certificate certificate) {
        try {
            Signature signature =
                    Signature.getInstance(key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(certificate.getPublicKey());
            return signature.verify(signed);
        } catch (GeneralSecurityException otherKindOfKey) {
            return false;
        }
    }
}
