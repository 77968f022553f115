package dev.muster.server.cli;

import dev.muster.cluster.tls.Authorities;
import dev.muster.cluster.tls.Credentials;
import dev.muster.cluster.tls.TlsSettings;
import dev.muster.server.settings.TlsChoices;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Locale;
import java.util.Objects;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say how a command reaches a node that speaks TLS. In a node's own home none is needed. */
final class TlsOptions {
    @Option(
            names = "--tls",
            description = "Use TLS, as https:// in the address, --cacert or --cert does. Without --cacert it trusts"
                    + " the authorities of the home's settings, or Java's.")
    boolean tls;

    @Mixin
    TlsFiles files = new TlsFiles();

    /** A scheme in the address, which is as the user gave it, beats the home's settings. */
    NodeHttp open(HomeOptions home, @Nullable String address) throws IOException {
        Credentials given = files.shown();
        var choices = new TlsChoices(home.home(), home.settings());
        String url = Objects.requireNonNullElse(address, "").strip().toLowerCase(Locale.ROOT);
        TlsSettings own = url.startsWith("http://") ? null : choices.clients();
        boolean secure = tls
                || url.startsWith("https://")
                || files.authorities != null
                || given != null
                || (own != null && !choices.plainMainPort());
        HttpClient.Builder client = NodeHttp.newClient();
        try {
            if (secure) client.sslContext(context(given, own, choices));
        } catch (GeneralSecurityException e) {
            throw new IOException("TLS cannot be set up: " + e.getMessage(), e);
        }
        return new NodeHttp(client.build(), secure);
    }

    /** Given a home, it trusts that node's certificate, and shows it unless it is given another. */
    private SSLContext context(@Nullable Credentials given, @Nullable TlsSettings own, TlsChoices choices)
            throws IOException, GeneralSecurityException {
        Credentials shown = given;
        if (given == null && own != null && choices.mutual()) {
            Credentials node = Credentials.read(own.chain(), own.key(), own.password());
            if (node.allows(Credentials.Purpose.CLIENT)) shown = node;
        }
        TrustManager trust =
                trust(files.authorities != null || own == null ? files.authorities : choices.authorities());
        if (own != null)
            trust = new OwnNodeTrust(Authorities.certificates(own.chain()), (X509ExtendedTrustManager) trust);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(shown == null ? null : shown.keyManagers().getKeyManagers(), new TrustManager[] {trust}, null);
        return context;
    }

    private static TrustManager trust(@Nullable Path file) throws IOException, GeneralSecurityException {
        if (file != null) return Authorities.read(file).getTrustManagers()[0];
        TrustManagerFactory javas = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        javas.init((KeyStore) null);
        return javas.getTrustManagers()[0];
    }
}
