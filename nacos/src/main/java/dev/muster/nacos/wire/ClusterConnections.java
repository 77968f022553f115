package dev.muster.nacos.wire;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.protobuf.ByteString;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.Questions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Counts, lists and moves the gRPC clients of all nodes, and answers the other nodes about this one's. Any thread. */
public final class ClusterConnections {
    private static final String COUNT = "connections.count";
    private static final String LIST = "connections.list";
    private static final String MOVE = "connections.move";
    private static final String LEVEL = "connections.level";

    /** Fits a message between nodes. */
    private static final int MAX_LIST_BYTES = 16_000_000;

    private static final ByteString COMMA = ByteString.copyFromUtf8(",");

    /**
     * Clients, the oldest of each node first.
     *
     * @param json an object of them by connection id
     * @param total how many match, listed or not
     */
    public record Listing(ByteString json, int total, Set<NodeAddress> silent) {}

    /** Which clients to list. An empty text matches all, and the limit is for each node. */
    public record Filter(String ip, String app, int limit) {}

    private final NodeAddress self;
    private final Connections connections;
    private final Questions questions;
    private final Executor worker;

    public ClusterConnections(NodeAddress self, Connections connections, Questions questions, Executor worker) {
        this.self = self;
        this.connections = connections;
        this.questions = questions;
        this.worker = worker;
        questions.serve(COUNT, question -> completedFuture(ownCount()));
        questions.serve(LIST, this::ownList);
        questions.serve(MOVE, question -> completedFuture(moveOwn(read(question))));
        questions.serve(LEVEL, question -> completedFuture(levelOwn(read(question))));
    }

    public CompletableFuture<Loads> loads() {
        return questions.askAll(COUNT, ByteString.EMPTY).thenApply(answers -> {
            List<Loads.Node> nodes = new ArrayList<>();
            answers.given().forEach((address, answer) -> {
                Fields counts = read(answer);
                if (counts.bool("serving", false))
                    nodes.add(new Loads.Node(address, count(counts, "clients"), count(counts, "connections")));
            });
            nodes.sort(Comparator.comparing(node -> node.address().toString()));
            return new Loads(nodes);
        });
    }

    public CompletableFuture<Listing> list(Filter filter, boolean allNodes) {
        ByteString question = Json.object(out -> {
            out.writeStringField("ip", filter.ip);
            out.writeStringField("app", filter.app);
            out.writeNumberField("limit", filter.limit);
        });
        return allNodes
                ? questions
                        .askAll(LIST, question)
                        .thenApply(answers ->
                                join(answers.given().values(), answers.missing().keySet()))
                : ownList(question).thenApply(own -> join(List.of(own), Set.of()));
    }

    /** Whether some node has the client. */
    public CompletableFuture<Boolean> move(String connectionId, @Nullable NodeAddress to) {
        ByteString question = Json.object(out -> {
            out.writeStringField("id", connectionId);
            if (to != null) out.writeStringField("to", to.toString());
        });
        return questions
                .askAll(MOVE, question)
                .thenApply(answers -> answers.given().values().stream()
                        .anyMatch(answer -> read(answer).bool("found", false)));
    }

    /** Starts {@link Loads#levelling}. Completes with whether every node that has to give clients up has heard. */
    public CompletableFuture<Boolean> level(double tolerance) {
        return loads().thenCompose(loads -> {
            List<Loads.Move> moves = loads.levelling(tolerance);
            return questions
                    .askAll(LEVEL, Json.object(out -> write(out, moves)))
                    .thenApply(answers ->
                            moves.stream().allMatch(move -> answers.given().containsKey(move.from())));
        });
    }

    private ByteString ownCount() {
        return Json.object(out -> {
            out.writeBooleanField("serving", connections.serving());
            out.writeNumberField("clients", connections.clients().size());
            out.writeNumberField("connections", connections.open());
        });
    }

    private ByteString moveOwn(Fields order) {
        boolean found = connections.move(order.text("id"), destination(order));
        return Json.object(out -> out.writeBooleanField("found", found));
    }

    private ByteString levelOwn(Fields plan) {
        for (Fields move : plan.objects("moves")) {
            if (move.text("from").equals(self.toString())) connections.keepOnly(count(move, "keep"), destination(move));
        }
        return ByteString.EMPTY;
    }

    /** Four bytes that count the matches, and then the members of a JSON object. */
    private CompletableFuture<ByteString> ownList(ByteString question) {
        Fields filter = read(question);
        String ip = filter.text("ip");
        String app = filter.text("app");
        return CompletableFuture.supplyAsync(
                () -> {
                    List<Connections.Connected> matches = connections.clients().stream()
                            .filter(one ->
                                    ip.isEmpty() || ip.equals(one.client().ip()))
                            .filter(one ->
                                    app.isEmpty() || app.equals(one.client().app()))
                            .sorted(Comparator.comparingLong(Connections.Connected::sinceMs))
                            .toList();
                    ByteString members = ByteString.EMPTY;
                    for (Connections.Connected one : new Page(1, count(filter, "limit")).cut(matches)) {
                        if (members.size() > MAX_LIST_BYTES) break;
                        ByteString object = Json.object(out -> write(out, one));
                        members = append(members, object.substring(1, object.size() - 1));
                    }
                    return ByteString.copyFrom(
                                    ByteBuffer.allocate(Integer.BYTES).putInt(0, matches.size()))
                            .concat(members);
                },
                worker);
    }

    private static Listing join(Iterable<ByteString> answers, Set<NodeAddress> silent) {
        ByteString members = ByteString.EMPTY;
        int total = 0;
        for (ByteString answer : answers) {
            total += answer.substring(0, Integer.BYTES).asReadOnlyByteBuffer().getInt();
            members = append(members, answer.substring(Integer.BYTES));
        }
        return new Listing(ByteString.copyFromUtf8("{").concat(members).concat(Json.END_OBJECT), total, silent);
    }

    private static ByteString append(ByteString members, ByteString more) {
        return (members.isEmpty() || more.isEmpty() ? members : members.concat(COMMA)).concat(more);
    }

    private void write(JsonGenerator out, Connections.Connected one) throws IOException {
        ClientInfo client = one.client();
        out.writeObjectFieldStart(client.connectionId());
        out.writeBooleanField("connected", true);
        out.writeBooleanField("traced", false);
        out.writeObjectFieldStart("metaInfo");
        out.writeStringField("connectionId", client.connectionId());
        out.writeStringField("connectType", "GRPC");
        out.writeStringField("node", self.toString());
        out.writeStringField("clientIp", client.ip());
        out.writeStringField("remoteIp", one.remote().hostAddress());
        out.writeNumberField("remotePort", one.remote().port());
        out.writeNumberField("localPort", one.localPort());
        out.writeStringField("version", client.version());
        out.writeStringField("appName", client.app());
        out.writeStringField("createTime", Instant.ofEpochMilli(one.sinceMs()).toString());
        out.writeBooleanField("tlsProtected", one.tls());
        Json.field(out, "labels", client.labels());
        out.writeEndObject();
        out.writeEndObject();
    }

    private static void write(JsonGenerator out, List<Loads.Move> moves) throws IOException {
        out.writeArrayFieldStart("moves");
        for (Loads.Move move : moves) {
            out.writeStartObject();
            out.writeStringField("from", move.from().toString());
            out.writeNumberField("keep", move.keep());
            out.writeStringField("to", move.to().toString());
            out.writeEndObject();
        }
        out.writeEndArray();
    }

    private static @Nullable NodeAddress destination(Fields order) {
        return order.has("to") ? NodeAddress.parse(order.text("to"), 0) : null;
    }

    private static int count(Fields fields, String name) {
        return fields.integer(name, 0, Integer.MAX_VALUE, 0);
    }

    private static Fields read(ByteString json) {
        return Json.parse(json.toByteArray(), "a node's message");
    }
}
