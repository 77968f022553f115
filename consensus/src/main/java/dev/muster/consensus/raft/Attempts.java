package dev.muster.consensus.raft;

import dev.muster.consensus.core.Engine;
import java.io.IOException;

/** JRaft wants a boolean from its storage and drops the cause, so failures are reported from here. */
record Attempts(Engine.Events events) {
    interface Action {
        void run() throws IOException;
    }

    boolean succeeds(Action action) {
        try {
            action.run();
            return true;
        } catch (IOException | RuntimeException e) {
            events.failed(e);
            return false;
        }
    }
}
