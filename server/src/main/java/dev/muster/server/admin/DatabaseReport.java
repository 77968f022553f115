package dev.muster.server.admin;

import dev.muster.sql.DatabaseStatus;
import io.vertx.core.json.JsonObject;
import org.jspecify.annotations.Nullable;

/** What a node says of the database that holds its configs. The parts mean what they do in {@link DatabaseStatus}. */
public record DatabaseReport(
        String location,
        String identity,
        boolean reachable,
        String problem,
        long syncAgeMs,
        String claimOff,
        String rival,
        String mismatch) {

    static DatabaseReport of(DatabaseStatus status) {
        return new DatabaseReport(
                status.location(),
                status.identity(),
                status.reachable(),
                status.problem(),
                status.msSinceSync(),
                status.claimOff(),
                status.rival(),
                status.mismatch());
    }

    static JsonObject toJson(@Nullable DatabaseReport report) {
        if (report == null) return JsonObject.of("kind", "embedded");
        return new JsonObject()
                .put("kind", "database")
                .put("location", report.location)
                .put("identity", report.identity)
                .put("reachable", report.reachable)
                .put("problem", report.problem)
                .put("syncAgeMs", report.syncAgeMs)
                .put("claimOff", report.claimOff)
                .put("rival", report.rival)
                .put("mismatch", report.mismatch);
    }

    /** Muster 0.1.0 says nothing of its store, which is the embedded one. */
    static @Nullable DatabaseReport fromJson(@Nullable JsonObject json) {
        if (json == null || json.getString("kind").equals("embedded")) return null;
        return new DatabaseReport(
                json.getString("location"),
                json.getString("identity"),
                json.getBoolean("reachable"),
                json.getString("problem"),
                json.getLong("syncAgeMs"),
                json.getString("claimOff"),
                json.getString("rival"),
                json.getString("mismatch"));
    }
}
