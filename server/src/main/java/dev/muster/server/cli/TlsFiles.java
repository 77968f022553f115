package dev.muster.server.cli;

import dev.muster.cluster.tls.Credentials;
import dev.muster.server.settings.SettingException;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name the files with which a command reaches Muster over TLS. */
final class TlsFiles {
    @Option(names = "--cacert", paramLabel = "FILE", description = "The authorities to trust at Muster, in PEM.")
    @Nullable
    Path authorities;

    @Option(names = "--cert", paramLabel = "FILE", description = "The client certificate to show to Muster, in PEM.")
    @Nullable
    Path certificate;

    @Option(
            names = "--key",
            paramLabel = "FILE",
            description =
                    "Its key, if that is in another file. MUSTER_KEY_PASSWORD holds the password of an encrypted one.")
    @Nullable
    Path key;

    @Nullable
    Credentials shown() throws IOException {
        return read("--", certificate, key);
    }

    /** Null if no certificate is given. The prefix is that of the two options' names. */
    static @Nullable Credentials read(String prefix, @Nullable Path certificate, @Nullable Path key)
            throws IOException {
        if (certificate == null) {
            if (key != null) throw new SettingException(prefix + "key needs " + prefix + "cert");
            return null;
        }
        String password = System.getenv().getOrDefault("MUSTER_KEY_PASSWORD", "");
        Credentials shown = Credentials.read(certificate, key != null ? key : certificate, password);
        shown.require(Credentials.Purpose.CLIENT);
        return shown;
    }
}
