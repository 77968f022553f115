package dev.muster.server.node;

import dev.muster.consensus.LogNode;
import dev.muster.nacos.wire.Backend;
import dev.muster.server.admin.Reporter;
import java.io.IOException;

/** Builds the node's metrics. */
final class MetricsParts {
    private MetricsParts() {}

    static void start(Basics basics, Backend backend, Reporter reporter, LogNode log, ConfigParts configs)
            throws IOException {}
}
