package dev.muster.acceptance.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Reply;
import dev.muster.acceptance.history.etcd.Duplex;
import dev.muster.acceptance.history.etcd.Grpc;
import dev.muster.etcd.api.Event;
import dev.muster.etcd.api.WatchResponse;
import io.grpc.StatusRuntimeException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One of the two servers that get the same requests, with its answers in a form that can be compared. */
final class Twin implements AutoCloseable {
    private static final JsonFormat.Printer PRINTER =
            JsonFormat.printer().preservingProtoFieldNames().omittingInsignificantWhitespace();

    final Grpc grpc;
    final Duplex<WatchResponse> watches;
    private final Http gateway;

    Twin(Server server) {
        grpc = server.connect();
        watches = grpc.watch().read();
        gateway = new Http(server.url() + "/v3/");
    }

    JsonNode call(RandomRequests.Request request, boolean overJson) {
        if (overJson) {
            Reply reply = gateway.postBody(
                    request.path(), "application/json", print(request.message()).getBytes(UTF_8));
            return comparable(reply.json()).put("status", reply.status());
        }
        try {
            return comparable(Json.parse(print(grpc.call(request.method(), request.message(), request.replyType()))));
        } catch (StatusRuntimeException e) {
            return Json.parse(Json.write(Json.object(
                    "error",
                    e.getStatus().getDescription(),
                    "code",
                    e.getStatus().getCode().value())));
        }
    }

    /** What each watch was told. Neither the order between watches nor the grouping of events is promised. */
    Map<Long, List<String>> told() {
        Map<Long, List<String>> told = new TreeMap<>();
        List<WatchResponse> replies = watches.replies();
        Set<List<Object>> twice = changedTwice(replies);
        for (WatchResponse reply : replies) {
            if (isProgress(reply)) continue;
            List<String> lines = told.computeIfAbsent(reply.getWatchId(), id -> new ArrayList<>());
            reply.getEventsList()
                    .forEach(event -> lines.add(print(
                            twice.contains(change(event))
                                    ? event.toBuilder().clearPrevKv().build()
                                    : event)));
            if (reply.getCreated()) lines.add("created at " + reply.getHeader().getRevision());
            if (reply.getCanceled())
                lines.add("canceled " + reply.getCompactRevision() + " " + reply.getCancelReason());
        }
        return told;
    }

    /**
     * A gap in etcd's check lets a transaction change a key twice. Then etcd gives both events the earlier revision's value
     * as {@code prev_kv}, and Muster gives the second what the first left. Watch 0 sees every key.
     */
    private static Set<List<Object>> changedTwice(List<WatchResponse> replies) {
        Set<List<Object>> seen = new HashSet<>();
        Set<List<Object>> twice = new HashSet<>();
        for (WatchResponse reply : replies) {
            if (reply.getWatchId() != 0) continue;
            for (Event event : reply.getEventsList()) {
                if (!seen.add(change(event))) twice.add(change(event));
            }
        }
        return twice;
    }

    private static List<Object> change(Event event) {
        return List.of(event.getKv().getKey(), event.getKv().getModRevision());
    }

    static boolean isProgress(WatchResponse reply) {
        return reply.getWatchId() == -1 && !reply.getCreated();
    }

    static String print(Message message) {
        try {
            return PRINTER.print(message);
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ids, terms and the time that a lease has left are a server's own, and etcd lists leases and their keys in no order. */
    private static ObjectNode comparable(JsonNode json) {
        var reply = (ObjectNode) json;
        if (reply.get("header") instanceof ObjectNode header) {
            Stream.of("cluster_id", "member_id", "raft_term")
                    .filter(header::has)
                    .forEach(id -> header.put(id, "set"));
        }
        if (reply.has("grantedTTL") && reply.path("TTL").asLong() > 0) reply.put("TTL", "some");
        for (String list : List.of("keys", "leases")) {
            if (!reply.has(list)) continue;
            List<JsonNode> sorted = Json.elements(reply.get(list)).stream()
                    .sorted(Comparator.comparing(JsonNode::toString))
                    .toList();
            reply.putArray(list).addAll(sorted);
        }
        return reply;
    }

    @Override
    public void close() {
        grpc.close();
    }
}
