package dev.muster.server.cli;

import dev.muster.cluster.PeerSecret;
import dev.muster.server.node.DataFolder;
import dev.muster.server.settings.Home;
import dev.muster.server.settings.Peering;
import dev.muster.server.settings.Settings;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The options that say where a node's settings come from. */
final class HomeOptions {
    @Option(
            names = "--home",
            paramLabel = "DIR",
            description = "The folder that holds conf/ and data/. Default: MUSTER_HOME, or where Muster is installed.")
    Path path = Path.of(System.getProperty("muster.default-home", "."));

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "A setting; beats the environment and conf/application.properties.")
    Map<String, String> flags = new LinkedHashMap<>();

    Home home() {
        return new Home(path);
    }

    Settings settings() throws IOException {
        return Settings.load(home().properties(), System.getenv(), flags);
    }

    /** That of the settings, or else the node's own. Empty if there is none that this user may read. */
    Optional<PeerSecret> secret() throws IOException {
        Optional<PeerSecret> shared = Peering.secret(settings());
        try {
            return shared.isPresent() ? shared : DataFolder.ownSecret(home().data());
        } catch (AccessDeniedException notTheOwner) {
            return Optional.empty();
        }
    }
}
