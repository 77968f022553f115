package dev.muster.nacos.grpc;

import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.ClientInfo;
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
final class Client implements Pushes.Stream {
    private static final long SILENT_MS = 20_000;
    private static final long ANSWER_MS = 5_000;
    private static final int MAX_CLAIMED_IP = 128;

    private final HttpConnection connection;
    private final Context context;
    private final Naming naming;
    private final String id;
    private @Nullable Call stream;
    private @Nullable Session session;
    private long heardMs;
    private boolean asked;

    Client(HttpConnection connection, Context context, Backend backend) {
        this.connection = connection;
        this.context = context;
        this.naming = backend.naming().naming();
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
        if (!call.equals(stream)) {
            endSession();
            boolean usable = !claimedIp.isEmpty() && claimedIp.length() <= MAX_CLAIMED_IP;
            String ip = usable ? claimedIp : connection.remoteAddress().hostAddress();
            stream = call;
            Map<String, String> labels = setup.strings("labels");
            ClientInfo info =
                    new ClientInfo(id, ip, labels.getOrDefault("AppName", ""), setup.text("clientVersion"), labels);
            session = new Session(context, info, naming.connect(), new Pushes(this, naming::runningMs));
            call.onOver(this::endSession);
        }
        // Clients that send no table are too old to know the answer.
        if (setup.holds("abilityTable")) {
            send(new Message("SetupAckRequest", Json.object(out -> {
                Message.headers(out);
                out.writeObjectFieldStart("abilityTable");
                out.writeBooleanField("supportPersistentInstanceByGrpc", true);
                for (String ability : List.of("fuzzyWatch", "lock", "mcp")) out.writeBooleanField(ability, false);
                out.writeEndObject();
            })));
        }
    }

    @Override
    public void send(Message message) {
        if (stream != null) stream.send(message);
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
            if (silentMs >= SILENT_MS && !asked) {
                asked = true;
                send(Message.push("ClientDetectionRequest", pushes.nextId(), out -> {}));
            }
            pushes.retryOverdue();
        }
    }

    /** Drops the client's instances, subscriptions and listeners. */
    void endSession() {
        Session ended = detach();
        if (ended != null) ended.instances().close();
    }

    /** The client connects to another node, and only then closes this connection. */
    void askToMove() {
        if (session != null)
            send(Message.push("ConnectResetRequest", session.pushes().nextId(), out -> {}));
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
        if (detached != null) detached.unwatchAll();
        if (ended != null) ended.end();
        return detached;
    }
}
