package dev.muster.server.node;

import dev.muster.consensus.LogNode;
import dev.muster.nacos.wire.Backend;
import dev.muster.naming.distro.Distro;
import dev.muster.server.admin.AdminRoutes;
import dev.muster.server.admin.Reporter;
import java.util.Optional;

/** Builds the node's report on itself, and the routes that the command line calls. */
final class AdminParts {
    private AdminParts() {}

    static Reporter reporter(Basics basics, LogNode log, Distro distro, ConfigParts configs) {
        return new Reporter(
                basics.settings().self(),
                basics.link(),
                log,
                distro,
                () -> Optional.ofNullable(configs.databaseStatus()));
    }

    static AdminRoutes routes(Basics basics, LogNode log, Reporter reporter, Backend backend) {
        return new AdminRoutes(basics.vertx(), basics.secret(), reporter, log, backend);
    }
}
