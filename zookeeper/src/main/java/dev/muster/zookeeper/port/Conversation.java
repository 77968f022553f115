package dev.muster.zookeeper.port;

import com.google.protobuf.UnsafeByteOperations;
import dev.muster.consensus.Outcome;
import dev.muster.zookeeper.acl.Caller;
import dev.muster.zookeeper.format.Stored.Command;
import dev.muster.zookeeper.format.Stored.Write;
import dev.muster.zookeeper.session.Lease;
import dev.muster.zookeeper.tree.Step;
import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.JuteInput;
import dev.muster.zookeeper.wire.Load;
import dev.muster.zookeeper.wire.Op;
import dev.muster.zookeeper.wire.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import javax.net.ssl.SSLSession;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.proto.SetSASLResponse;
import org.jspecify.annotations.Nullable;

/**
 * A session on one connection. Writes are proposed as they arrive, and everything is answered in the order sent: a read behind a
 * write waits for that write's step, and is answered from the tree at its place. When the fate of a write is not known, the
 * connection closes, which clients take for "connection loss".
 */
final class Conversation {
    private static final int MAX_IN_PROGRESS = 1000;
    private static final int HEADER_BYTES = 8;

    private static final class Request {
        final int xid;
        final int op;
        final byte[] frame;
        /** As it was when the request arrived. */
        final Caller caller;

        final long arrivedNanos;
        final int heldBytes;
        boolean awaitsLeader;

        Request(byte[] frame, Caller caller, long arrivedNanos, int heldBytes) throws IOException {
            RequestHeader header = new JuteInput(ByteBuffer.wrap(frame)).read(new RequestHeader());
            xid = header.getXid();
            op = header.getType();
            this.frame = frame;
            this.caller = caller;
            this.arrivedNanos = arrivedNanos;
            this.heldBytes = heldBytes;
        }

        JuteInput body() {
            return new JuteInput(ByteBuffer.wrap(frame, HEADER_BYTES, frame.length - HEADER_BYTES));
        }
    }

    private final Loop loop;
    private final Shared shared;
    private final Connection connection;
    private final Greeting greeting;
    private final Login login;
    private final Lease lease;
    private final Watcher watcher;
    private final Reads reads;
    private final Deque<Request> inProgress = new ArrayDeque<>(2);
    private final Consumer<Outcome<Step>> onOutcome = this::settled;
    private boolean established;
    private long writes;

    Conversation(Loop loop, Connection connection, Greeting greeting, @Nullable SSLSession tls) {
        this.loop = loop;
        this.connection = connection;
        this.greeting = greeting;
        shared = loop.shared;
        login = new Login(shared, greeting.password, connection.client.getAddress(), tls);
        lease = new Lease(greeting.session, greeting.timeoutMs, loop.nowNanos());
        watcher = new Watcher(greeting.session, connection, login, loop.meter);
        reads = new Reads(greeting.session, loop.watches, watcher, loop.listings);
    }

    void begin() {
        loop.join(greeting.holder, this);
        // The first client finds the members listed; from then on the leader keeps them so.
        Command members = loop.view().members().isEmpty() ? shared.roster.correction(loop.view()) : null;
        if (members != null) propose(members);
        propose(greeting.command());
    }

    /** Takes a request, and with it that much of the budget for requests. */
    void take(byte[] frame, int heldBytes) throws IOException {
        Request request;
        try {
            request = new Request(frame, login.caller(), loop.nowNanos(), heldBytes);
        } catch (IOException e) {
            shared.requests.give(heldBytes);
            throw e;
        }
        hear();
        if (request.op == Op.AUTH || request.op == Op.SASL) {
            logIn(request);
        } else if (!isAdmitted() && request.op != Op.PING && request.op != Op.CLOSE_SESSION) {
            shared.warn("The ZooKeeper client " + connection.client.getAddress().getHostAddress()
                    + " is refused, as it has not authenticated; see muster.zookeeper.auth");
            reply(request, Code.AUTH_REQUIRED, Body.NONE);
            connection.finish();
        } else {
            inProgress.add(request);
            if (Op.isWrite(request.op)) write(request);
            else if (request.op == Op.SYNC) sync(request);
            else answerReads(false);
        }
    }

    /** As in ZooKeeper, it is answered at once, ahead of the requests in progress. */
    private void logIn(Request request) {
        try {
            reply(request, Code.OK, request.op == Op.AUTH ? login.auth(request.body()) : login.sasl(request.body()));
            hear();
        } catch (IOException e) {
            shared.warn("The ZooKeeper client " + connection.client.getAddress().getHostAddress()
                    + " failed to authenticate");
            boolean sasl = request.op == Op.SASL;
            // The Java client reads a token before it looks at the code.
            reply(
                    request,
                    sasl && shared.options.users().required() ? Code.AUTH_REQUIRED : Code.AUTH_FAILED,
                    sasl ? Body.of(new SetSASLResponse(null)) : Body.NONE);
            connection.finish();
        }
    }

    private void write(Request request) {
        propose(Command.newBuilder()
                .setSession(greeting.session)
                .setHolder(greeting.holder)
                .setWrite(Write.newBuilder()
                        .setNumber(writes++)
                        .setOp(request.op)
                        .setRequest(UnsafeByteOperations.unsafeWrap(
                                request.frame, HEADER_BYTES, request.frame.length - HEADER_BYTES))
                        .setCaller(request.caller.encoded())
                        .setQuotaBytes(shared.quotaBytes.getAsLong())
                        .setEnforceQuota(shared.options.enforceQuota()))
                .build());
        if (request.op == Op.CLOSE_SESSION) connection.finish();
    }

    private void propose(Command command) {
        var unused = shared.log.propose(shared.machine, command.toByteString()).thenAccept(onOutcome);
    }

    /** Any thread. The result itself comes with the step. */
    private void settled(Outcome<?> outcome) {
        if (outcome instanceof Outcome.Refused<?> refused) loop.execute(() -> connection.drop(refused.reason()));
        else if (outcome instanceof Outcome.Unknown<?> unknown) loop.execute(() -> connection.drop(unknown.reason()));
        else loop.wakeForSteps();
    }

    private void sync(Request request) {
        request.awaitsLeader = true;
        var unused = shared.log.catchUp().thenAccept(outcome -> {
            if (!(outcome instanceof Outcome.Applied)) {
                settled(outcome);
                return;
            }
            loop.execute(() -> {
                request.awaitsLeader = false;
                answerReads(false);
            });
        });
    }

    /**
     * The loop is about to take the step of the first write in progress. A sync ahead of that write need wait no longer: all that
     * was committed when it arrived is earlier in the log.
     */
    void beforeOwnStep() {
        answerReads(true);
    }

    void afterOwnStep(Step step) {
        if (connection.isClosed()) return;
        if (step.warning() != null) shared.warn(step.warning());
        if (!established && step.code() != Code.CONNECTION_LOSS) {
            established = step.code() == Code.OK;
            send(greeting.answer(established));
            // The leader takes only a few resumes in a row for a sign of life.
            if (greeting.resumes) hear();
            if (!established) connection.finish();
        } else if (step.isFenced()) {
            close();
        } else {
            reply(inProgress.remove(), step.code(), step.reply());
            answerReads(false);
        }
    }

    private void answerReads(boolean current) {
        while (!inProgress.isEmpty() && !connection.isClosed()) {
            Request next = inProgress.element();
            if (Op.isWrite(next.op) || (next.awaitsLeader && !current)) return;
            inProgress.remove();
            try {
                reply(next, Code.OK, reads.answer(next.op, next.body(), loop.view(), next.caller));
            } catch (IOException refused) {
                Code code = Refusal.codeOf(refused);
                reply(next, code, Body.NONE);
                if (code == Code.UNIMPLEMENTED) connection.finish();
                if (code == Code.QUOTA_EXCEEDED)
                    shared.warn("ZooKeeper watches are refused, as they have filled their share of the heap");
                // Clients ignore this reply, and would wait for ever on watches that are not there.
                if (next.op == Op.SET_WATCHES || next.op == Op.SET_WATCHES_2) close();
            }
        }
    }

    private void reply(Request request, Code code, Body body) {
        if (request.heldBytes != 0) shared.requests.give(request.heldBytes);
        long latencyNanos = loop.nowNanos() - request.arrivedNanos;
        loop.requests.add(request.op, code);
        loop.meter.answered(latencyNanos);
        connection.meter.answered(latencyNanos);
        Answer answer = new Answer(request.xid, loop.view().zxid(), code, body, request.frame.length);
        send(answer);
        for (Body part : answer.rest()) connection.outbox.send(part);
    }

    private void send(Body frame) {
        loop.meter.sent();
        connection.meter.sent();
        connection.outbox.send(frame);
        connection.serveSoon();
    }

    /** A client that is not let in cannot keep a session alive. */
    void hear() {
        if (isAdmitted()) lease.hear();
    }

    boolean isAdmitted() {
        return login.isAdmitted();
    }

    boolean isEstablished() {
        return established;
    }

    boolean isWatching() {
        return !watcher.kinds.isEmpty();
    }

    boolean hasRoom() {
        return established && inProgress.size() < MAX_IN_PROGRESS;
    }

    int inProgress() {
        return inProgress.size();
    }

    int maxRequestBytes() {
        return shared.options.maxRequestBytes() + (login.isSuper() ? Load.EXTRA_BYTES : 0);
    }

    Lease lease() {
        return lease;
    }

    void close() {
        connection.close();
    }

    /**
     * The connection is gone. The session is not, unless it is a new one that was of no use to its client: such sessions would
     * let anybody who can reach the port take all that the cluster may have.
     */
    void ended() {
        if (!greeting.resumes && !(established && isAdmitted())) propose(greeting.withdrawal());
        loop.leave(greeting.holder, established ? lease : null);
        loop.watches.forget(watcher);
        for (Request request : inProgress) {
            shared.requests.give(request.heldBytes);
            loop.requests.add(request.op, Code.CONNECTION_LOSS);
        }
        inProgress.clear();
    }
}
