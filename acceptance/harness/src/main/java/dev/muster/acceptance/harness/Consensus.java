package dev.muster.acceptance.harness;

import java.util.Locale;
import java.util.Map;

/** The consensus engine that a server runs. */
public enum Consensus {
    RAFT,
    ZAB;

    static final String SETTING = "muster.consensus";

    /** What {@code -Dmuster.test.consensus} names, which is for every server whose test does not choose. */
    public static Consensus ofThisRun() {
        return valueOf(System.getProperty("muster.test.consensus", "raft").toUpperCase(Locale.ROOT));
    }

    /** None for Raft, so that the tests also show it to be the default. */
    public Map<String, String> settings() {
        return this == RAFT ? Map.of() : Map.of(SETTING, toString());
    }

    /** As the setting spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
