package dev.muster.access.audit;

import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One thing that somebody did or tried. It holds no password, token or config content.
 *
 * @param id orders entries by time, whatever the clock does; 0 until the entry is recorded
 * @param user empty if nobody had logged in
 * @param address where the request came from, never what it claimed
 * @param status of the answer, as HTTP has it
 */
public record AuditEntry(
        long id,
        long timeMs,
        String user,
        String address,
        String operation,
        String resource,
        String detail,
        int status) {
    private static final int MAX_TEXT = 1024;

    /** For what happens now. Long texts are cut. */
    public static AuditEntry of(
            String user, String address, String operation, String resource, String detail, int status) {
        return new AuditEntry(
                0, System.currentTimeMillis(), user, address, cut(operation), cut(resource), cut(detail), status);
    }

    /** For what is done with the node's own files or secret, and so by no user. */
    public static AuditEntry ofCommand(String address, String operation, String detail, int status) {
        return of("", address, operation, "", detail, status);
    }

    /** One of {@code ok}, {@code denied}, {@code failed}, and {@code unsure} for a write that may yet have taken effect. */
    public String outcome() {
        return switch (status) {
            case 200 -> "ok";
            case 401, 403, 429 -> "denied";
            case 503 -> "unsure";
            default -> "failed";
        };
    }

    /** Puts what came of the request before the detail, which may be cut. */
    public AuditEntry withResult(String result) {
        return result.isEmpty()
                ? this
                : new AuditEntry(
                        id, timeMs, user, address, operation, resource, cut((result + " " + detail).strip()), status);
    }

    /** Turned down with nothing changed: denied, malformed or not supported. That takes no right to bring about. */
    boolean isRefusal() {
        return status / 100 == 4 || status == 501;
    }

    AuditEntry withId(long given) {
        return new AuditEntry(given, timeMs, user, address, operation, resource, detail, status);
    }

    /** JSON escapes line ends, so no user's text can forge an entry. */
    public JsonObject toJson() {
        return new JsonObject()
                .put("id", id)
                .put("time", Instant.ofEpochMilli(timeMs).toString())
                .put("timeMs", timeMs)
                .put("user", user)
                .put("ip", address)
                .put("operation", operation)
                .put("resource", resource)
                .put("detail", detail)
                .put("status", status)
                .put("outcome", outcome());
    }

    /** Null for a line that a crash has torn, or that is damaged otherwise. */
    static @Nullable AuditEntry parse(String line) {
        if (!line.startsWith("{")) return null;
        try {
            JsonObject json = new JsonObject(line);
            return new AuditEntry(
                    json.getLong("id", 0L),
                    json.getLong("timeMs", 0L),
                    json.getString("user", ""),
                    json.getString("ip", ""),
                    json.getString("operation", ""),
                    json.getString("resource", ""),
                    json.getString("detail", ""),
                    json.getInteger("status", 0));
        } catch (DecodeException | ClassCastException e) {
            return null;
        }
    }

    private static String cut(String text) {
        return text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT) + "...";
    }
}
