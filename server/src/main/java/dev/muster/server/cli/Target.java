package dev.muster.server.cli;

import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.PeerSecret;
import dev.muster.server.node.DataFolder;
import dev.muster.server.settings.Addresses;
import dev.muster.server.settings.NodeSetting;
import dev.muster.server.settings.Peering;
import dev.muster.server.settings.SettingException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The node that a command talks to, and the secret that it proves. */
final class Target {
    @Mixin
    HomeOptions options = new HomeOptions();

    @Option(
            names = {"-a", "--address"},
            paramLabel = "HOST[:PORT]",
            description = "The node to ask, by its main port. Default: the local node.")
    @Nullable
    String address;

    NodeAddress node() throws IOException {
        return address != null ? AdminClient.address(address) : Addresses.local(options.settings());
    }

    /** See {@link AdminClient#manage}. */
    InputStream manage(String routeAndQuery) throws IOException {
        Optional<PeerSecret> secret = Peering.secret(options.settings());
        if (secret.isEmpty()) secret = DataFolder.ownSecret(options.home().data());
        if (secret.isEmpty()) {
            throw new SettingException("this command needs the peer secret: give it the node's --home, or set "
                    + NodeSetting.SECRET_KEY.key() + " and " + NodeSetting.SECRET_VALUE.key());
        }
        return new AdminClient().manage(node(), secret.get(), routeAndQuery);
    }
}
