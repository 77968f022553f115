package dev.muster.server.doctor;

import io.vertx.core.json.JsonObject;

/** One thing that is wrong. {@code kind} is for scripts and translations, and does not change. */
public record Finding(String kind, String problem, String remedy) {
    public JsonObject toJson() {
        return JsonObject.of("kind", kind, "problem", problem, "remedy", remedy);
    }
}
