package dev.muster.acceptance.zookeeper;

import dev.muster.acceptance.harness.Authority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.zookeeper.ClientCnxnSocketNetty;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;

/** ZooKeeper's own client over TLS, trusting one authority. */
record SecureClients(String address, Authority trusted) {
    /** It shows no certificate if {@code shown} is null, and may not have connected yet. */
    ZooKeeper open(Authority.Issued shown) throws IOException {
        var config = new ZKClientConfig();
        config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
        config.setProperty(ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, ClientCnxnSocketNetty.class.getName());
        config.setProperty(
                "zookeeper.ssl.trustStore.location", trusted.certificate().toString());
        if (shown != null)
            config.setProperty(
                    "zookeeper.ssl.keyStore.location", keyStore(shown).toString());
        return new ZooKeeper(address, Clients.SESSION_TIMEOUT_MS, event -> {}, config);
    }

    ZooKeeper connect(Authority.Issued shown) throws IOException {
        return Clients.connected(open(shown));
    }

    /** The key and the certificate in one PEM file. */
    static Path keyStore(Authority.Issued issued) throws IOException {
        return Files.writeString(
                issued.key().resolveSibling("both.pem"),
                Files.readString(issued.key()) + Files.readString(issued.certificate()));
    }
}
