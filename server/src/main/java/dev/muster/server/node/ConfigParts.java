package dev.muster.server.node;

import dev.muster.config.ConfigListeners;
import dev.muster.config.embedded.ConfigMachine;
import dev.muster.config.embedded.EmbeddedConfigStore;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.StateMachine;
import dev.muster.nacos.wire.ConfigBackend;
import java.io.IOException;
import java.util.List;

/** Builds the config store that the settings ask for. */
final class ConfigParts {
    private final Basics basics;
    private final ConfigListeners listeners = new ConfigListeners();
    private final ConfigMachine machine = new ConfigMachine(listeners::changed);

    ConfigParts(Basics basics) throws IOException {
        this.basics = basics;
    }

    List<StateMachine<?>> machines() {
        return List.of(machine);
    }

    ConfigBackend start(LogNode log) throws IOException, InterruptedException {
        return ConfigBackend.of(
                new EmbeddedConfigStore(log, machine, basics.settings().configLimits()), listeners);
    }
}
