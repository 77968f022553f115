package dev.muster.etcd.rpc;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.muster.access.login.LoginException;
import dev.muster.cluster.Failures;
import dev.muster.consensus.Outcome;
import dev.muster.etcd.api.Acknowledgement;
import dev.muster.etcd.api.ResponseHeader;
import dev.muster.etcd.format.Stored;
import dev.muster.etcd.store.EtcdError;
import dev.muster.etcd.store.EtcdMachine;
import dev.muster.etcd.store.State;
import dev.muster.etcd.store.Transaction;
import dev.muster.grpc.Buffers;
import dev.muster.grpc.Status;
import dev.muster.grpc.StatusException;
import io.netty.util.NetUtil;
import io.vertx.core.Future;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One call. For its event loop only. Every continuation runs there, and what it throws ends the call. */
public final class Rpc {
    private static final Logger logger = LoggerFactory.getLogger(Rpc.class);

    /** Below protobuf's own limit, so that a request still parses inside the command that carries it. */
    private static final int MAX_DEPTH = 90;

    /** A response up to this size takes no more than its stream does anyway. */
    private static final int UNCOUNTED_BYTES = 1024;

    private final Loop loop;
    private final HttpServerRequest request;
    private final Wire wire;
    private final boolean needsLeader;
    private final Meter meter;
    private final long startedNanos = System.nanoTime();
    private Stored.Caller caller = Stored.Caller.getDefaultInstance();
    private @Nullable Outflow outflow;
    private @Nullable Runnable onOver;
    private @Nullable Runnable onDrained;
    private boolean lasting;
    private boolean held;
    private boolean wrote;
    private boolean over;

    public Rpc(Loop loop, HttpServerRequest request, Wire wire, boolean needsLeader, Meter meter) {
        this.meter = meter;
        this.loop = loop;
        this.request = request;
        this.wire = wire;
        this.needsLeader = needsLeader;
    }

    /** What a client is told about any failure. One that nobody expected is logged, and its text kept from the client. */
    public static StatusException statusOf(Throwable failure) {
        Throwable cause = Failures.unwrap(failure);
        if (cause instanceof StatusException status) return status;
        if (cause instanceof LoginException) return EtcdError.TOO_MANY_REQUESTS.exception();
        logger.error("An etcd request failed unexpectedly", cause);
        return Status.UNKNOWN.because("unexpected failure; see the server's log");
    }

    public <Q extends Message> void serve(Method<Q> method, Stored.Caller identified) {
        caller = identified;
        if (method.streams()) lasts();
        Method.Inbox<Q> inbox = method.open().apply(this);
        wire.read(
                bytes -> run(() -> {
                    inbox.take(parse(method.request(), bytes));
                    if (!over && outflow != null && outflow.isBacklogged()) setReading(false);
                }),
                () -> run(inbox::last),
                this::ended);
    }

    public Stored.Caller caller() {
        return caller;
    }

    public InetAddress source() {
        return NetUtil.createInetAddressFromIpAddressString(
                request.remoteAddress().hostAddress());
    }

    /** Whether the client wants the call to fail while there is no leader. */
    public boolean needsLeader() {
        return needsLeader;
    }

    public boolean isOver() {
        return over;
    }

    /** The call may go on for ever, so it is ended when the node stops or has no leader. */
    public void lasts() {
        if (!over) lasting = loop.lasting().add(this) || lasting;
    }

    /** The task runs once, when the call has ended for any reason. It replaces any earlier one. */
    public void onOver(Runnable task) {
        if (over) task.run();
        else onOver = task;
    }

    /** This node's, which may be behind. */
    public State state() {
        return loop.store().state();
    }

    /** Any thread. */
    public ResponseHeader header(long revision) {
        return loop.headers().at(revision);
    }

    public ResponseHeader header() {
        return header(state().space().revision());
    }

    /** Goes on once {@link #state} shows every write that was acknowledged before now. */
    public void whenCurrent(Runnable next) {
        loop.catchUp(outcome -> {
            if (outcome instanceof Outcome.Refused<Long> refused) fail(unavailable(refused.reason()));
            else if (!over) run(next);
        });
    }

    /** Goes on if the command was applied and not refused, even if the call is over by then. */
    public void propose(Stored.Command.Builder command, Consumer<Transaction.Done> next) {
        when(loop.store().propose(command, caller), outcome -> {
            if (outcome instanceof Outcome.Refused<EtcdMachine.Result> refused) throw unavailable(refused.reason());
            if (outcome instanceof Outcome.Unknown) throw EtcdError.OUTCOME_UNKNOWN.exception();
            Transaction.Done done = outcome.orThrow().orThrow();
            wrote = true;
            next.accept(done);
        });
    }

    public <T> void when(CompletableFuture<T> future, Consumer<T> next) {
        var unused = future.whenComplete((result, failure) -> loop.execute(() -> {
            if (failure != null) fail(statusOf(failure));
            else run(() -> next.accept(result));
        }));
    }

    /** Does the work at once if it is quick, and otherwise on a worker. */
    public <T> void compute(boolean quick, Supplier<T> work, Consumer<T> next) {
        if (quick) next.accept(work.get());
        else when(loop.workers().submit(work), next);
    }

    public void acknowledge(long revision) {
        reply(Acknowledgement.newBuilder().setHeader(header(revision)).build());
    }

    public void reply(Message response) {
        int bytes = response.getSerializedSize();
        if (bytes > Workers.SMALL_BYTES) {
            reply(false, () -> response);
        } else if (bytes <= UNCOUNTED_BYTES) {
            reply(wire.frame(response));
        } else {
            ByteString frame = wire.frame(response);
            HttpConnection connection = request.connection();
            loop.sending(connection, bytes);
            reply(frame).onComplete(done -> loop.sent(connection, bytes));
        }
    }

    /** Unless it is quick, the response is built and encoded on a worker. */
    public void reply(boolean quick, Supplier<Message> response) {
        if (quick) reply(response.get());
        else
            replyInParts(() -> {
                Message whole = response.get();
                return List.of(() -> whole);
            });
    }

    /** A worker finds the messages that merge into the response. Each may be asked for twice, and on the loop. */
    public void replyInParts(Supplier<List<Supplier<Message>>> response) {
        large().reply(response, this::reply);
    }

    /** It may wait for {@link #flush}. */
    public void send(Message response) {
        if (!over) outflow().add(wire.frame(response));
    }

    /** For a response that is already protobuf. */
    public void send(ByteString response) {
        if (!over) outflow().add(wire.frame(response));
    }

    /** A worker makes them, and what is sent meanwhile waits behind them. Only while the call is not backlogged. */
    public void sendLarge(Supplier<List<ByteString>> responses) {
        if (!over) large().send(responses, outflow());
    }

    public void flush() {
        if (!over && outflow != null) outflow.flush();
    }

    /** Whether to send no more until the task of {@link #onDrained} has run. */
    public boolean isBacklogged() {
        return over || outflow().isBacklogged();
    }

    public void onDrained(Runnable task) {
        onDrained = task;
    }

    /** While it holds, no more requests are read than have already arrived. */
    public void holdRequests(boolean hold) {
        if (held == hold || over) return;
        held = hold;
        setReading(!hold);
    }

    public void end() {
        flush();
        wire.end();
    }

    /** A status that invites another try is never sent for a write that was applied. */
    public void fail(StatusException failure) {
        if (over) return;
        flush();
        count(failure.status() == Status.UNAVAILABLE ? 503 : 400);
        boolean invites = failure.status() == Status.UNAVAILABLE || failure.status() == Status.RESOURCE_EXHAUSTED;
        wire.fail(wrote && invites && !lasting ? EtcdError.OUTCOME_UNKNOWN.exception() : failure);
        ended();
        setReading(true);
    }

    public void run(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            fail(statusOf(e));
        }
    }

    /** For a request that took no effect. */
    private StatusException unavailable(String reason) {
        return loop.headers().hasLeader()
                ? Status.UNAVAILABLE.because("etcdserver: " + reason)
                : EtcdError.NO_LEADER.exception();
    }

    private LargeResponses large() {
        return new LargeResponses(this, loop, wire, request.connection());
    }

    private Future<Void> reply(ByteString frame) {
        if (over) return Future.succeededFuture();
        count(200);
        return wire.reply(Buffers.of(frame));
    }

    /** The time of a call that waits on purpose says nothing about the node. */
    private void count(int status) {
        if (!lasting) meter.finished(startedNanos, status);
    }

    private Outflow outflow() {
        if (outflow == null) outflow = new Outflow(wire, request.response(), () -> loop.execute(this::drained));
        return outflow;
    }

    private void drained() {
        if (over) return;
        if (!held) setReading(true);
        if (onDrained != null) run(onDrained);
    }

    private void setReading(boolean reading) {
        if (request.isEnded()) return;
        if (reading) request.resume();
        else request.pause();
    }

    private void ended() {
        if (over) return;
        over = true;
        if (lasting) loop.lasting().remove(this);
        if (onOver != null) onOver.run();
    }

    /** Unknown fields are dropped, since a newer replica might act on them. */
    @SuppressWarnings("unchecked") // a message's parser makes messages of its type
    private static <Q extends Message> Q parse(Q empty, ByteString bytes) {
        CodedInputStream in = bytes.newCodedInput();
        in.setRecursionLimit(MAX_DEPTH);
        try {
            return (Q) DiscardUnknownFieldsParser.wrap(empty.getParserForType()).parseFrom(in);
        } catch (InvalidProtocolBufferException e) {
            throw Status.INTERNAL.because("the request cannot be read: " + e.getMessage());
        }
    }
}
