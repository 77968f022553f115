package dev.muster.server.importer;

import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What became of the things that an import met. Any thread. */
public final class Tally {
    public enum Kind {
        NAMESPACE,
        CONFIG,
        /** The settings of a service. */
        SERVICE,
        /** The health check and metadata of one cluster of a service. */
        CLUSTER,
        INSTANCE;

        public String plural() {
            return word(this) + "s";
        }
    }

    public enum Result {
        NEW,
        REPLACED,
        SAME,
        /** Muster has other values, and keeps them. */
        DIFFERENT,
        REFUSED
    }

    private final int[][] counts = new int[Kind.values().length][Result.values().length];
    private final List<String> remarks = new ArrayList<>();

    Tally() {}

    @SuppressWarnings("EnumOrdinal") // The table never leaves this class.
    public synchronized int count(Kind kind, Result result) {
        return counts[kind.ordinal()][result.ordinal()];
    }

    /** Whether Muster now has all that was read. */
    public boolean isWhole() {
        for (Kind kind : Kind.values()) {
            if (count(kind, Result.DIFFERENT) + count(kind, Result.REFUSED) > 0) return false;
        }
        return true;
    }

    /** A sentence on each thing that needs a person's attention. */
    public synchronized List<String> remarks() {
        return remarks.stream().sorted().toList();
    }

    public JsonObject toJson() {
        JsonObject json = new JsonObject();
        for (Kind kind : Kind.values()) {
            JsonObject row = new JsonObject();
            for (Result result : Result.values()) row.put(word(result), count(kind, result));
            json.put(kind.plural(), row);
        }
        return json.put("remarks", remarks());
    }

    @SuppressWarnings("EnumOrdinal")
    synchronized void add(Kind kind, Result result) {
        counts[kind.ordinal()][result.ordinal()]++;
    }

    synchronized void remark(Kind kind, String name, String text) {
        remarks.add(word(kind) + " " + name + ": " + text);
    }

    private static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
