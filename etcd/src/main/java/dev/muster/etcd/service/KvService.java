package dev.muster.etcd.service;

import dev.muster.etcd.api.Acknowledgement;
import dev.muster.etcd.api.CompactionRequest;
import dev.muster.etcd.api.DeleteRangeRequest;
import dev.muster.etcd.api.DeleteRangeResponse;
import dev.muster.etcd.api.LoadRequest;
import dev.muster.etcd.api.PutRequest;
import dev.muster.etcd.api.PutResponse;
import dev.muster.etcd.api.RangeRequest;
import dev.muster.etcd.api.RangeResponse;
import dev.muster.etcd.api.RequestOp;
import dev.muster.etcd.api.ResponseHeader;
import dev.muster.etcd.api.TxnRequest;
import dev.muster.etcd.api.TxnResponse;
import dev.muster.etcd.format.Stored;
import dev.muster.etcd.rpc.Method;
import dev.muster.etcd.rpc.Rpc;
import dev.muster.etcd.store.EtcdError;
import dev.muster.etcd.store.KeySpace;
import dev.muster.etcd.store.Ranges;
import dev.muster.etcd.store.Requests;
import dev.muster.etcd.store.State;
import dev.muster.etcd.store.Transaction;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The KV service, and the import. */
final class KvService {
    private static final String SERVICE = "/etcdserverpb.KV/";

    private KvService() {}

    static List<Method<?>> methods() {
        return List.of(
                Method.unary(
                        SERVICE + "Range",
                        RangeRequest.getDefaultInstance(),
                        RangeResponse.getDefaultInstance(),
                        KvService::range,
                        "kv/range"),
                Method.unary(
                        SERVICE + "Put",
                        PutRequest.getDefaultInstance(),
                        PutResponse.getDefaultInstance(),
                        KvService::put,
                        "kv/put"),
                Method.unary(
                        SERVICE + "DeleteRange",
                        DeleteRangeRequest.getDefaultInstance(),
                        DeleteRangeResponse.getDefaultInstance(),
                        KvService::delete,
                        "kv/deleterange"),
                Method.unary(
                        SERVICE + "Txn",
                        TxnRequest.getDefaultInstance(),
                        TxnResponse.getDefaultInstance(),
                        KvService::txn,
                        "kv/txn"),
                Method.unary(
                        SERVICE + "Compact",
                        CompactionRequest.getDefaultInstance(),
                        Acknowledgement.getDefaultInstance(),
                        KvService::compact,
                        "kv/compaction"),
                Method.unary(
                        Services.IMPORT,
                        LoadRequest.getDefaultInstance(),
                        Acknowledgement.getDefaultInstance(),
                        KvService::load,
                        "muster/import"));
    }

    /** Permissions are checked here, so that nobody fills the log with refusals, and again where it is applied. */
    static void write(Rpc rpc, RequestOp operation, Consumer<Transaction.Done> next) {
        Requests.check(operation);
        if (operation.getSerializedSize() > Requests.MAX_BYTES) throw EtcdError.TOO_LARGE.exception();
        Services.proposeIfAllowed(
                rpc,
                state -> state.accounts().require(rpc.caller(), operation, state.space()),
                Stored.Command.newBuilder().setOperation(operation),
                next);
    }

    /** Checks the permissions, and hands over the key space to read. */
    static void read(Rpc rpc, RequestOp operation, boolean serializable, Consumer<KeySpace> next) {
        Requests.check(operation);
        Runnable read = () -> {
            State state = rpc.state();
            state.accounts().require(rpc.caller(), operation, state.space());
            next.accept(state.space());
        };
        if (serializable) read.run();
        else rpc.whenCurrent(read);
    }

    private static void range(Rpc rpc, RangeRequest request) {
        read(rpc, RequestOp.newBuilder().setRequestRange(request).build(), request.getSerializable(), space -> {
            ResponseHeader header = rpc.header(space.revision());
            if (Ranges.isQuick(space, request))
                rpc.reply(Ranges.read(space, request).setHeader(header).build());
            else rpc.replyInParts(() -> Ranges.readInParts(space, request, header));
        });
    }

    private static void put(Rpc rpc, PutRequest request) {
        write(rpc, RequestOp.newBuilder().setRequestPut(request).build(), done -> {
            if (request.getPrevKv())
                rpc.reply(done.answer().get().getResponsePut().toBuilder()
                        .setHeader(header(rpc, done))
                        .build());
            else rpc.acknowledge(done.after().revision());
        });
    }

    private static void delete(Rpc rpc, DeleteRangeRequest request) {
        RequestOp operation =
                RequestOp.newBuilder().setRequestDeleteRange(request).build();
        write(
                rpc,
                operation,
                done -> rpc.reply(
                        Requests.isQuick(operation),
                        () -> done.answer().get().getResponseDeleteRange().toBuilder()
                                .setHeader(header(rpc, done))
                                .build()));
    }

    private static void txn(Rpc rpc, TxnRequest request) {
        RequestOp operation = RequestOp.newBuilder().setRequestTxn(request).build();
        boolean quick = Requests.isQuick(operation);
        if (Requests.writes(operation)) write(rpc, operation, done -> rpc.reply(quick, () -> txnResponse(rpc, done)));
        else
            read(
                    rpc,
                    operation,
                    isSerializable(request),
                    space -> rpc.reply(quick, () -> txnResponse(rpc, Transaction.run(space, operation))));
    }

    /** Only ranges can ask for that, so a transaction of nothing but comparisons is linearizable. */
    private static boolean isSerializable(TxnRequest txn) {
        return txn.getSuccessCount() + txn.getFailureCount() > 0
                && Stream.concat(txn.getSuccessList().stream(), txn.getFailureList().stream())
                        .allMatch(operation -> operation.getRequestRange().getSerializable());
    }

    private static TxnResponse txnResponse(Rpc rpc, Transaction.Done done) {
        return done.answer().get().getResponseTxn().toBuilder()
                .setHeader(header(rpc, done))
                .build();
    }

    private static ResponseHeader header(Rpc rpc, Transaction.Done done) {
        return rpc.header(done.after().revision());
    }

    private static void compact(Rpc rpc, CompactionRequest request) {
        Services.proposeAsRoot(rpc, Stored.Command.newBuilder().setCompact(request.getRevision()));
    }

    private static void load(Rpc rpc, LoadRequest request) {
        Services.proposeAsRoot(rpc, Stored.Command.newBuilder().setLoad(request));
    }
}
