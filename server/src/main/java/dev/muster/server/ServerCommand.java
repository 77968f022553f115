package dev.muster.server;

import dev.muster.server.settings.NodeSettings;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code muster server}: runs a node until a signal stops it. */
@Command(name = "server", description = "Run a node in the foreground. SIGTERM or Ctrl-C stops it cleanly.")
final class ServerCommand implements Callable<Integer> {
    @Mixin
    HomeOptions options = new HomeOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Node node = Node.start(NodeSettings.from(options.home, options.settings()));
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> {
                            node.close();
                            // Left alone, the JVM would report the signal as a failure.
                            Runtime.getRuntime().halt(0);
                        },
                        "muster-stop"));
        new CountDownLatch(1).await();
        return 0;
    }
}
