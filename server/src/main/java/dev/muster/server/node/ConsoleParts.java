package dev.muster.server.node;

import dev.muster.nacos.NacosServer;
import dev.muster.nacos.wire.Backend;
import dev.muster.server.admin.Reporter;
import java.io.IOException;

/** Builds the console. */
final class ConsoleParts {
    private ConsoleParts() {}

    static void start(Basics basics, Backend backend, Reporter reporter, NacosServer server) throws IOException {}
}
