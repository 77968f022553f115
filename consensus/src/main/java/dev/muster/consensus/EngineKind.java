package dev.muster.consensus;

import java.util.Locale;

/** The protocols that can replicate a log. A cluster keeps the one that it was created with. */
public enum EngineKind {
    RAFT,
    ZAB;

    /** As it is set, stored and shown. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
