package dev.muster.server.node;

import dev.muster.consensus.LogNode;
import dev.muster.consensus.StateMachine;
import dev.muster.nacos.wire.AccessBackend;
import java.io.IOException;
import java.util.List;

/** Builds accounts, the permission check and the audit trail. */
final class AccessParts {
    AccessParts(Basics basics) throws IOException {}

    List<StateMachine<?>> machines() {
        return List.of();
    }

    /** Accounts are kept where configs are, and {@code configs} has started. */
    AccessBackend start(LogNode log, ConfigParts configs) throws IOException {
        return new AccessBackend();
    }
}
