package dev.muster.server;

import dev.muster.server.settings.Setting;
import dev.muster.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a node's settings come from. */
final class HomeOptions {
    @Option(
            names = "--home",
            paramLabel = "DIR",
            description = "The folder that holds conf/ and data/. Default: MUSTER_HOME, or where Muster is installed.")
    Path home = Path.of(System.getProperty("muster.default-home", "."));

    @Option(
            names = {"-m", "--mode"},
            paramLabel = "MODE",
            description = "standalone (the default) or cluster.")
    @Nullable
    String mode;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "A setting; beats the environment and conf/application.properties.")
    Map<String, String> flags = new LinkedHashMap<>();

    Settings settings() throws IOException {
        Map<String, String> given = new LinkedHashMap<>(flags);
        if (mode != null) given.put(Setting.MODE.key(), mode);
        return Settings.load(home.resolve("conf/application.properties"), System.getenv(), given);
    }
}
