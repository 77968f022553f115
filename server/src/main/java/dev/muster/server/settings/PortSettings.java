package dev.muster.server.settings;

import dev.muster.cluster.tls.Credentials.Purpose;
import dev.muster.cluster.tls.Tls;
import dev.muster.cluster.tls.TlsSettings;
import dev.muster.nacos.NacosPorts;
import dev.muster.nacos.PortSecurity;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings of the client and peer ports, checked.
 *
 * @param peerTls null if the nodes talk in plain TCP
 * @param rebalance whether clients are spread again after a node has come up
 */
public record PortSettings(NacosPorts nacos, @Nullable Tls peerTls, int maxConnections, boolean rebalance) {
    /** A few times what an idle connection takes, with TLS too. */
    private static final long HEAP_PER_CONNECTION = 32 * 1024;

    private static final int MOST_CONNECTIONS = 10_000_000;

    static PortSettings from(Home home, Settings settings, List<String> boundAddresses) throws IOException {
        var choices = new TlsChoices(home, settings);
        TlsSettings clients = choices.clients();
        TlsSettings peers = choices.peers();
        var security = new PortSecurity(
                clients == null ? null : new Tls(clients, Purpose.SERVER), choices.mutual(), choices.plainMainPort());
        int roomFor = (int) Math.min(MOST_CONNECTIONS, Runtime.getRuntime().maxMemory() / HEAP_PER_CONNECTION);
        return new PortSettings(
                new NacosPorts(
                        boundAddresses,
                        Addresses.mainPort(settings),
                        settings.flag(Setting.GRPC, true),
                        contextPath(settings),
                        security),
                peers == null ? null : new Tls(peers, Purpose.SERVER, Purpose.CLIENT),
                settings.integer(Setting.MAX_CONNECTIONS, 1, MOST_CONNECTIONS, roomFor),
                settings.flag(Setting.REBALANCE, true));
    }

    public static String contextPath(Settings settings) {
        String path = ("/" + settings.text(Setting.CONTEXT_PATH, "nacos") + "/").replaceAll("/+", "/");
        if (!path.matches("[\\w./-]+")) throw settings.wrong(Setting.CONTEXT_PATH, "must be a path such as /nacos");
        return path.substring(0, path.length() - 1);
    }
}
