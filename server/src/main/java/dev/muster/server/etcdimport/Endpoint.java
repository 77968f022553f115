package dev.muster.server.etcdimport;

import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.tls.Credentials;
import dev.muster.server.settings.SettingException;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A client port that speaks etcd's protocol, and how to get in. The files are PEM. */
public record Endpoint(
        String host,
        int port,
        boolean secure,
        Files files,
        @Nullable User user) {
    private static final int USUAL_PORT = 2379;

    public record Files(
            @Nullable Path authorities, @Nullable Credentials shown) {}

    public record User(String name, String password) {
        @Override
        public String toString() {
            return name;
        }
    }

    /** As for etcdctl, the scheme may be left out, and a TLS file then means https. Throws {@link SettingException}. */
    public static Endpoint parse(String text, Files files, @Nullable User user) {
        String url = text.strip().toLowerCase(Locale.ROOT);
        if (url.contains("@")) throw new SettingException("an endpoint must hold no login; see --help");
        if (url.contains(","))
            throw new SettingException("'" + text + "' names several endpoints; give any one of them");
        boolean anyFile = files.authorities != null || files.shown != null;
        if (anyFile && url.startsWith("http://"))
            throw new SettingException("TLS files are given for " + text + ", which is not https");
        String address = url.replaceFirst("^https?://", "").replaceFirst("/+$", "");
        boolean hasPort = address.matches(".*:\\d{1,5}");
        int port = hasPort ? Integer.parseInt(address.replaceFirst(".*:", "")) : USUAL_PORT;
        try {
            if (port < 1 || port > 65_535) throw new IllegalArgumentException("there is no port " + port);
            String host = new NodeAddress(hasPort ? address.replaceFirst(":\\d+$", "") : address, USUAL_PORT).host();
            return new Endpoint(host, port, anyFile || url.startsWith("https://"), files, user);
        } catch (IllegalArgumentException e) {
            throw new SettingException("'" + text + "' is no endpoint: " + e.getMessage());
        }
    }

    @Override
    public String toString() {
        return (secure ? "https://" : "http://") + NodeAddress.join(host, port);
    }
}
