package dev.muster.nacos.grpc;

import static java.util.Objects.requireNonNull;

import dev.muster.access.Caller;
import dev.muster.access.login.Login;
import dev.muster.grpc.Call;
import dev.muster.grpc.Http2;
import dev.muster.grpc.Intake;
import dev.muster.grpc.Status;
import dev.muster.nacos.wire.Audits;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Gate;
import dev.muster.nacos.wire.Refusal;
import io.vertx.core.Context;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Serves the two Nacos gRPC methods to the connections of one event loop. */
public final class GrpcEndpoint {

    private static final int NOT_SERVING = 300;
    private static final int UNREGISTERED = 301;
    private static final int UNKNOWN_TYPE = 302;
    private static final int UNREADABLE = 502;

    private final Context context;
    private final Backend backend;
    private final Intake intake;
    private final Map<String, RequestType> types;
    private final Map<HttpConnection, Client> clients = new HashMap<>();
    private final Gate gate;
    private final Revocations revocations;
    private boolean draining;

    public GrpcEndpoint(Context context, Backend backend, Intake intake) {
        this.context = context;
        this.backend = backend;
        this.intake = intake;
        this.types = Stream.of(
                        Extra.types(context, backend),
                        new NamingCalls(backend.naming()).types(),
                        new ConfigCalls(context, backend.configs()).types())
                .flatMap(List::stream)
                .collect(Collectors.toMap(RequestType::name, type -> type));
        this.gate = Gate.ofNacosPorts(backend.access());
        this.revocations = new Revocations(backend.access().directory());
        types.forEach((name, type) -> backend.access().requestTypes().put(name, type.guard()));
    }

    public void handle(HttpServerRequest request) {
        Client client = clients.computeIfAbsent(request.connection(), this::accept);
        client.heard();
        Call call = Calls.open(request, intake);
        switch (String.valueOf(request.path())) {
            case "/Request/request" -> unary(client, request.connection(), call);
            case "/BiRequestStream/requestBiStream" ->
                call.read(payload -> client.onStream(call, Message.decode(payload)), call::end);
            default ->
                call.fail(Status.UNIMPLEMENTED.because(
                        "there is no method " + Refusal.quote(String.valueOf(request.path()))));
        }
    }

    /** Call it about once a second. */
    public void checkClients() {
        List.copyOf(clients.values()).forEach(Client::check);
        revocations.review();
    }

    /** Takes no new clients, and asks those that it has to move. They are served until they do. */
    public void drain() {
        draining = true;
        List.copyOf(clients.values()).forEach(Client::askToMove);
    }

    public boolean hasSessions() {
        return clients.values().stream().anyMatch(client -> client.session() != null);
    }

    /** Ends every push stream, which makes clients connect elsewhere or again. */
    public void sendClientsAway() {
        List.copyOf(clients.values()).forEach(Client::sendAway);
    }

    private Client accept(HttpConnection connection) {
        Client client = new Client(connection, context, backend);
        Http2.dropIdleTimeout(connection);
        connection.closeHandler(closed -> {
            clients.remove(connection);
            revocations.forget(client);
            client.endSession();
        });
        return client;
    }

    /** Served when its message is whole, without waiting for the half-close, so that no message is held uncounted. */
    private void unary(Client client, HttpConnection connection, Call call) {
        AtomicBoolean served = new AtomicBoolean();
        call.read(
                payload -> {
                    if (served.compareAndSet(false, true)) dispatch(client, connection, call, Message.decode(payload));
                },
                () -> {
                    if (!served.get()) call.fail(Status.INTERNAL.because("a unary call carries exactly one message"));
                });
    }

    private void dispatch(Client client, HttpConnection connection, Call call, Message.Received received) {
        Message request = received.message();
        if (request.type().equals("ServerCheckRequest")) {
            checkServer(client, call, received);
            return;
        }
        RequestType type = types.get(request.type());
        if (type == null) {
            call.reply(Reply.error(
                            UNKNOWN_TYPE, "requests of type " + Refusal.quote(request.type()) + " are not supported")
                    .frame());
        } else if (client.session() == null) {
            call.reply(Reply.error(UNREGISTERED, "the connection is unregistered: send a ConnectionSetupRequest first")
                    .frame());
        } else {
            serve(type, client, connection, call, received);
        }
    }

    private void checkServer(Client client, Call call, Message.Received received) {
        if (draining) {
            call.reply(Reply.error(NOT_SERVING, "the node is stopping").frame());
            return;
        }
        new Reply(
                        call,
                        received,
                        context,
                        "ServerCheckResponse",
                        out -> {},
                        backend.traffic().operation("ServerCheckRequest"))
                .ok(out -> {
                    out.writeStringField("connectionId", client.id());
                    out.writeBooleanField("supportAbilityNegotiation", true);
                });
    }

    private void serve(
            RequestType type, Client client, HttpConnection connection, Call call, Message.Received received) {
        Session session = requireNonNull(client.session());
        Caller caller = gate.identify(type.guard(), type.audited(), received, Message.Received::token);
        // Such a request is refused, or is a health check, whatever it says.
        boolean unread = !gate.clientsOpen()
                && !(caller instanceof Login)
                && received.message().isLarge();
        Fields fields;
        try {
            fields = unread ? new Fields(Map.of()) : received.message().fields();
        } catch (Refusal unreadable) {
            call.reply(Reply.error(UNREADABLE, unreadable.reason()).frame());
            return;
        }
        Reply reply = new Reply(
                call,
                received,
                context,
                type.replyName(),
                type.blanks(),
                backend.traffic().operation(type.name()));
        session.calledBy(caller);
        if (type.audited()) {
            String address = connection.remoteAddress().hostAddress();
            reply.whenAnswered(status -> backend.access()
                    .audit()
                    .record(Audits.entry(type.name(), type.guard(), fields, fields, caller, address, status)));
        }
        try {
            if (caller instanceof Login login) revocations.saw(client, session, login);
            gate.authorize(type.guard(), caller, fields);
            type.handler().handle(session, fields, reply);
        } catch (RuntimeException e) {
            reply.refuse(e);
        }
    }
}
