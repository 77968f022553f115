package dev.muster.nacos.grpc;

import dev.muster.cluster.NodeAddress;
import dev.muster.grpc.Call;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.ClientInfo;
import dev.muster.nacos.wire.Connections;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.Refusal;
import dev.muster.nacos.wire.Results;
import dev.muster.naming.Naming;
import io.vertx.core.Context;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.SocketAddress;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One TCP connection of a gRPC client: its set-up, its push stream, and whether anybody is still there. */
final class Client implements Pushes.Stream, Connections.Mover {
    private static final long SILENT_MS = 20_000;
    private static final long ANSWER_MS = 5_000;
    private static final int MAX_CLAIMED_IP = 128;
    private static final int MAX_DESCRIPTION = 8 * 1024;

    /** A client that has not gone by then stays, and its instances go with its connection again. */
    private static final long MOVE_MS = 30_000;

    private final HttpConnection connection;
    private final Context context;
    private final Naming naming;
    private final Connections connections;
    private final String id;
    private @Nullable Call stream;
    private @Nullable Session session;
    private long heardMs;
    private boolean asked;
    private volatile long leavingUntilMs;

    Client(HttpConnection connection, Context context, Backend backend) {
        this.connection = connection;
        this.context = context;
        this.naming = backend.naming().naming();
        this.connections = backend.calls().connections();
        SocketAddress remote = connection.remoteAddress();
        this.id = System.currentTimeMillis() + "_" + remote.hostAddress() + "_" + remote.port();
        this.heardMs = naming.runningMs();
    }

    String id() {
        return id;
    }

    /** Null before the set-up message, and after the push stream has ended. */
    @Nullable
    Session session() {
        return session;
    }

    void heard() {
        heardMs = naming.runningMs();
        asked = false;
    }

    /** Handles a message on a push stream: the set-up, or the answer to a push. */
    void onStream(Call call, Message.Received received) {
        heard();
        Fields body;
        try {
            // Nothing on the stream has a login.
            if (received.message().isLarge())
                throw Fault.TOO_LARGE.because("a message on the push stream may have at most 64 KiB");
            body = received.message().fields();
        } catch (Refusal unreadable) {
            // Ending the stream would cost the client its instances; an answer that is lost only repeats a push.
            if (session == null) throw unreadable;
            return;
        }
        if (received.message().type().equals("ConnectionSetupRequest")) {
            setUp(call, body, received.clientIp());
        } else if (session != null && Results.isSuccess(body)) {
            session.pushes().acknowledged(pushId(body));
        }
    }

    private static long pushId(Fields answer) {
        try {
            return answer.whole("requestId", 1, Long.MAX_VALUE);
        } catch (Refusal notOurs) {
            return 0;
        }
    }

    private void setUp(Call call, Fields setup, String claimedIp) {
        // Answers to repeats would pile up for a client that does not read.
        if (call.equals(stream)) return;
        ClientInfo info = describe(setup, claimedIp);
        endSession();
        stream = call;
        session =
                new Session(context, info, naming.connect(), new Pushes(this, naming::runningMs, connections.pushes()));
        connections.add(new Connections.Connected(
                info,
                connection.remoteAddress(),
                connection.localAddress().port(),
                connection.isSsl(),
                System.currentTimeMillis(),
                this));
        call.onOver(this::endSession);
        // Clients that send no table are too old to know the answer.
        if (setup.holds("abilityTable")) {
            send(new Message("SetupAckRequest", Json.object(out -> {
                Message.headers(out);
                out.writeObjectFieldStart("abilityTable");
                for (String ability : List.of("supportPersistentInstanceByGrpc", "fuzzyWatch", "lock"))
                    out.writeBooleanField(ability, true);
                for (String ability : List.of("mcp", "agent", "agentCardV1")) out.writeBooleanField(ability, false);
                out.writeEndObject();
            })));
        }
    }

    private ClientInfo describe(Fields setup, String claimedIp) {
        boolean usable = !claimedIp.isEmpty() && claimedIp.length() <= MAX_CLAIMED_IP;
        Map<String, String> labels = Map.copyOf(setup.strings("labels"));
        String version = setup.text("clientVersion");
        if (labels.toString().length() + version.length() > MAX_DESCRIPTION) {
            throw Fault.TOO_LARGE.because(
                    "a connection's labels and version may have at most " + MAX_DESCRIPTION + " characters");
        }
        return new ClientInfo(
                id,
                usable ? claimedIp : connection.remoteAddress().hostAddress(),
                labels.getOrDefault("AppName", ""),
                version,
                labels);
    }

    @Override
    public void send(Message message) {
        if (stream != null) stream.send(message.frame());
    }

    @Override
    public boolean isBacklogged() {
        return stream == null || stream.isBacklogged();
    }

    /** About once a second: repeats pushes, asks a silent client whether it is there, and drops one that does not say. */
    void check() {
        long silentMs = naming.runningMs() - heardMs;
        if (silentMs >= SILENT_MS + ANSWER_MS) {
            endSession();
            connection.close();
        } else if (session != null) {
            Pushes pushes = session.pushes();
            pushes.retryOverdue();
            if (silentMs >= SILENT_MS && !asked) {
                asked = true;
                send(Message.push("ClientDetectionRequest", pushes.nextId(), out -> {}));
            }
        }
    }

    /** Drops the client's instances, subscriptions and listeners. The instances of one that was told to move stay a while. */
    void endSession() {
        Session ended = detach();
        if (ended == null) return;
        if (isLeaving()) ended.instances().release();
        else ended.instances().close();
    }

    /** The client connects to another node, and only then closes this connection. */
    void askToMove() {
        sendReset(null);
    }

    @Override
    public void move(@Nullable NodeAddress to, long delayMs) {
        leavingUntilMs = naming.runningMs() + delayMs + MOVE_MS;
        context.runOnContext(now -> context.owner().setTimer(delayMs + 1, due -> sendReset(to)));
    }

    @Override
    public boolean isLeaving() {
        return naming.runningMs() < leavingUntilMs;
    }

    private void sendReset(@Nullable NodeAddress to) {
        if (session == null) return;
        send(Message.push("ConnectResetRequest", session.pushes().nextId(), out -> {
            if (to == null) return;
            // The client joins the two with a colon, so an IPv6 address keeps its brackets.
            String address = to.toString();
            out.writeStringField("serverIp", address.substring(0, address.lastIndexOf(':')));
            out.writeStringField("serverPort", Integer.toString(to.port()));
        }));
    }

    /** The server is stopping. The client's instances stay listed while it finds another node. */
    void sendAway() {
        Session ended = detach();
        if (ended != null) ended.instances().release();
    }

    private @Nullable Session detach() {
        Session detached = session;
        Call ended = stream;
        session = null;
        stream = null;
        if (detached != null) {
            connections.remove(id, this);
            detached.unwatchAll();
        }
        if (ended != null) ended.end();
        return detached;
    }
}
