package dev.muster.access.audit;

import com.google.protobuf.ByteString;
import io.vertx.core.json.JsonObject;
import java.util.Locale;

/**
 * Which entries are wanted, newest first. An empty text asks nothing.
 *
 * @param text found in the user, address, operation, resource or detail, in any letter case
 * @param beforeId where the page before this one ended
 */
public record AuditQuery(String user, String text, String outcome, long fromMs, long toMs, long beforeId, int limit) {
    public AuditQuery {
        text = text.toLowerCase(Locale.ROOT);
    }

    boolean matches(AuditEntry entry) {
        return entry.id() < beforeId
                && entry.timeMs() >= fromMs
                && entry.timeMs() <= toMs
                && (user.isEmpty() || user.equals(entry.user()))
                && (outcome.isEmpty() || outcome.equals(entry.outcome()))
                && (text.isEmpty()
                        || String.join(
                                        "\n",
                                        entry.user(),
                                        entry.address(),
                                        entry.operation(),
                                        entry.resource(),
                                        entry.detail())
                                .toLowerCase(Locale.ROOT)
                                .contains(text));
    }

    ByteString encode() {
        return ByteString.copyFromUtf8(
                JsonObject.of("user", user, "text", text, "outcome", outcome, "from", fromMs, "to", toMs)
                        .put("before", beforeId)
                        .put("limit", limit)
                        .encode());
    }

    static AuditQuery decode(ByteString bytes) {
        JsonObject json = new JsonObject(bytes.toStringUtf8());
        return new AuditQuery(
                json.getString("user"),
                json.getString("text"),
                json.getString("outcome"),
                json.getLong("from"),
                json.getLong("to"),
                json.getLong("before"),
                json.getInteger("limit"));
    }
}
