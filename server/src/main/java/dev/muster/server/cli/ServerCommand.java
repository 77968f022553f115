package dev.muster.server.cli;

import dev.muster.server.node.Node;
import dev.muster.server.settings.Home;
import dev.muster.server.settings.NodeSettings;
import dev.muster.server.settings.Setting;
import dev.muster.server.settings.Settings;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code muster server}. */
@Command(name = "server", description = "Run a node in the foreground. SIGTERM or Ctrl-C stops it cleanly.")
public final class ServerCommand implements Callable<Integer> {
    @Mixin
    HomeOptions options = new HomeOptions();

    @Option(
            names = {"-m", "--mode"},
            paramLabel = "MODE",
            description = "standalone (the default) or cluster.")
    @Nullable
    String mode;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (mode != null) options.flags.put(Setting.MODE.key(), mode);
        return run(options.home(), options.settings());
    }

    static int run(Home home, Settings settings) throws IOException, InterruptedException {
        // By default the JVM would find a peer that has moved half a minute late.
        java.security.Security.setProperty("networkaddress.cache.ttl", "5");
        java.security.Security.setProperty("networkaddress.cache.negative.ttl", "1");
        Node node = new Node(NodeSettings.from(home, settings));
        return UntilSignalled.run(node::start, node::close);
    }
}
