package dev.muster.server.cli;

import dev.muster.server.settings.ZooRecipe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code muster zookeeper}. */
@Command(
        name = "zookeeper",
        description = "Run a node in the foreground from a zoo.cfg and its myid. A key that Muster cannot honour is"
                + " refused by name; docs/zookeeper-migrating.md lists the others.",
        footer = "The file may also hold Muster's settings. An ensemble needs muster.peer.secret. A port beyond"
                + " loopback needs muster.zookeeper.jaas-file, client certificates or muster.zookeeper.auth=open.")
public final class ZooKeeperCommand implements Callable<Integer> {
    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "One of Muster's settings; beats the file.")
    Map<String, String> given = new LinkedHashMap<>();

    @Parameters(paramLabel = "ZOO_CFG", description = "The configuration file.")
    Path file = Path.of("");

    @Override
    public Integer call() throws IOException, InterruptedException {
        var recipe = new ZooRecipe(file, System.getProperties(), System.getenv(), given);
        return ServerCommand.run(recipe.home(), recipe.settings());
    }
}
