package dev.muster.consensus.raft;

import dev.muster.consensus.core.Engine;
import java.io.IOException;

/**
 * JRaft wants a boolean from its storage and drops the cause, so failures are reported from here. After one, all else
 * fails too: JRaft would carry on in a term that it could not store.
 */
final class Attempts {
    private final Engine.Events events;
    private volatile boolean failed;

    interface Action {
        void run() throws IOException;
    }

    Attempts(Engine.Events events) {
        this.events = events;
    }

    Engine.Events events() {
        return events;
    }

    boolean succeeds(Action action) {
        if (failed) return false;
        try {
            action.run();
            return true;
        } catch (IOException | RuntimeException e) {
            failed = true;
            events.failed(e);
            return false;
        }
    }
}
