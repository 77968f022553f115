package dev.muster.server.importer;

import dev.muster.nacos.wire.Fault;
import dev.muster.server.importer.Tally.Kind;
import dev.muster.server.importer.Tally.Result;
import dev.muster.server.remote.RefusedException;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Decides whether one thing is written, and counts the result. Any thread. */
record Writes(Tally tally, boolean overwrite, boolean dryRun) {
    interface Write {
        void run() throws IOException;
    }

    /** Some members of an object as parameters, in a form that is equal for equal values. Absent is empty. */
    static Map<String, String> values(JsonObject object, String... names) {
        Map<String, String> values = new TreeMap<>();
        for (String name : names) {
            Object value = object.getValue(name);
            if (value instanceof JsonObject nested) {
                Map<String, Object> sorted = new TreeMap<>(nested.getMap());
                sorted.values().removeIf(Objects::isNull);
                values.put(name, sorted.isEmpty() ? "" : new JsonObject(sorted).encode());
            } else {
                String text = Objects.toString(value, "");
                values.put(name, name.equals("content") ? text : text.strip());
            }
        }
        return values;
    }

    /** Throws only what would stop the next thing too, such as a lost connection or a full quota. */
    void reconcile(
            Kind kind, String name, Map<String, String> wanted, Optional<Map<String, String>> present, Write write)
            throws IOException {
        List<String> differences = present.map(values -> values.keySet().stream()
                        .filter(key -> wanted.containsKey(key) && !Objects.equals(wanted.get(key), values.get(key)))
                        .toList())
                .orElse(List.of());
        if (present.isPresent() && differences.isEmpty()) {
            tally.add(kind, Result.SAME);
        } else if (present.isPresent() && !overwrite) {
            tally.add(kind, Result.DIFFERENT);
            tally.remark(kind, name, "Muster keeps its own " + String.join(", ", differences) + "; see --overwrite");
        } else {
            try {
                if (!dryRun) write.run();
                tally.add(kind, present.isPresent() ? Result.REPLACED : Result.NEW);
            } catch (RefusedException e) {
                boolean aboutThisThing = e.status() < 500 || e.lacksRoute() || e.code() == Fault.CONFLICT.code();
                if (!aboutThisThing) throw e;
                refuse(kind, name, String.valueOf(e.getMessage()));
            }
        }
    }

    void refuse(Kind kind, String name, String reason) {
        tally.add(kind, Result.REFUSED);
        tally.remark(kind, name, "not copied: " + reason);
    }
}
