package dev.muster.consensus.raft;

import com.alipay.sofa.jraft.util.JRaftSignalHandler;

/**
 * Keeps JRaft from taking SIGUSR2, which the JVM itself uses to suspend threads. JRaft has no switch for that, but
 * leaves the signal alone if one of its handlers cannot be made.
 */
public final class NoSignalHandler implements JRaftSignalHandler {
    public NoSignalHandler() {
        throw new UnsupportedOperationException("JRaft's signal handlers are turned off on purpose");
    }

    @Override
    public void handle(String signal) {}
}
