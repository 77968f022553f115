package dev.muster.cluster.tls;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.TrustManagerFactory;

/** Reads whom to trust. Failures are written for the operator. */
public final class Authorities {
    private Authorities() {}

    /** Trusts the certificates in the PEM file that are valid now, and nobody else. */
    public static TrustManagerFactory read(Path file) throws IOException {
        return of(PemFile.read(file));
    }

    /** All that the PEM file holds. */
    public static List<X509Certificate> certificates(Path file) throws IOException {
        return PemFile.read(file).certificates();
    }

    static TrustManagerFactory of(PemFile file) throws IOException {
        List<X509Certificate> all = file.certificates();
        try {
            KeyStore store = Credentials.emptyStore();
            for (X509Certificate certificate : all) {
                if (Credentials.lapse(certificate).isEmpty())
                    store.setCertificateEntry("authority-" + store.size(), certificate);
            }
            if (store.size() == 0) {
                throw new IOException("the authority in " + file + " "
                        + Credentials.lapse(all.get(0)).orElse("is not valid"));
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            return trust;
        } catch (GeneralSecurityException e) {
            throw new IOException("Java cannot use the certificates in " + file + ": " + e.getMessage(), e);
        }
    }
}
