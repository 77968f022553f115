package dev.muster.server.cli;

import dev.muster.cluster.NodeAddress;
import dev.muster.server.settings.Addresses;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The node that a command talks to, and the way there. */
final class Target {
    @Mixin
    HomeOptions options = new HomeOptions();

    @Mixin
    TlsOptions tls = new TlsOptions();

    @Option(
            names = {"-a", "--address"},
            paramLabel = "HOST[:PORT]",
            description = "The node to ask, by its main port. Default: the local node.")
    @Nullable
    String address;

    NodeAddress node() throws IOException {
        return address != null ? AdminClient.address(address) : Addresses.local(options.settings());
    }

    AdminClient client() throws IOException {
        return new AdminClient(tls.open(options, address), options);
    }
}
