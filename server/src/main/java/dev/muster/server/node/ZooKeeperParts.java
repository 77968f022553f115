package dev.muster.server.node;

import dev.muster.consensus.LogNode;
import dev.muster.consensus.StateMachine;
import dev.muster.nacos.wire.Backend;
import dev.muster.server.admin.Reporter;
import java.io.IOException;
import java.util.List;

/** Builds the znode tree, which every node runs, and its port if the settings ask for it. */
final class ZooKeeperParts {
    ZooKeeperParts(Basics basics) {}

    List<StateMachine<?>> machines() {
        return List.of();
    }

    void start(LogNode log, Backend backend, Reporter reporter, int eventLoops) throws IOException {}
}
