package dev.muster.etcd.store;

import dev.muster.etcd.api.Compare;
import dev.muster.etcd.api.DeleteRangeRequest;
import dev.muster.etcd.api.DeleteRangeResponse;
import dev.muster.etcd.api.PutRequest;
import dev.muster.etcd.api.PutResponse;
import dev.muster.etcd.api.RangeRequest;
import dev.muster.etcd.api.RangeResponse;
import dev.muster.etcd.api.RequestOp;
import dev.muster.etcd.api.ResponseHeader;
import dev.muster.etcd.api.ResponseOp;
import dev.muster.etcd.api.TxnRequest;
import dev.muster.etcd.api.TxnResponse;
import dev.muster.grpc.Status;
import dev.muster.grpc.StatusException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one operation, which may be a tree of them, against a key space. All its changes take one revision, and a refusal
 * leaves none. The answer is built only when somebody asks for it, so replicas pay nothing for the ranges in a write.
 */
public final class Transaction {
    /** Ranges may overlap, so an answer could be many times the size of the store. */
    private static final long SPARE_ANSWER_BYTES = 32 << 20;

    /** Beyond one walk of the store. Replicas refuse transactions by it: do not change it. */
    private static final long SPARE_WALKED_KEYS = 1_000_000;

    private final KeySpace initial;
    private KeySpace space;
    private boolean puts;
    private long answeredBytes;
    private long walkedKeys;
    private @Nullable StatusException unreadable;

    /**
     * What came of an operation.
     *
     * @param answer once, on any thread; its headers hold only revisions
     * @param puts whether a key was written, as against deleted
     */
    public record Done(KeySpace after, Supplier<ResponseOp> answer, boolean puts) {}

    private Transaction(KeySpace initial) {
        this.initial = initial;
        space = initial;
    }

    /** Throws {@link StatusException}. An operation that {@link Requests#writes} may run only in the state machine. */
    public static Done run(KeySpace space, RequestOp operation) {
        Transaction transaction = new Transaction(space);
        Supplier<ResponseOp> answer = transaction.run(operation);
        if (transaction.unreadable != null) throw transaction.unreadable;
        return new Done(transaction.space, answer, transaction.puts);
    }

    private Supplier<ResponseOp> run(RequestOp operation) {
        return switch (operation.getRequestCase()) {
            case REQUEST_RANGE -> range(operation.getRequestRange());
            case REQUEST_PUT -> put(operation.getRequestPut());
            case REQUEST_DELETE_RANGE -> delete(operation.getRequestDeleteRange());
            case REQUEST_TXN -> branch(operation.getRequestTxn());
            case REQUEST_NOT_SET -> throw EtcdError.KEY_NOT_FOUND.exception();
        };
    }

    private Supplier<ResponseOp> range(RangeRequest request) {
        try {
            initial.checkReadable(request.getRevision());
        } catch (StatusException e) {
            // As in etcd, the refusal of a put comes first.
            if (unreadable == null) unreadable = e;
        }
        KeySpace seen = space;
        return () -> {
            RangeResponse found = Ranges.read(seen, request)
                    .setHeader(header(seen.revision()))
                    .build();
            if (!Ranges.isQuick(seen, request)) walk(found.getCount());
            answeredBytes += found.getSerializedSize() + (long) Version.OVERHEAD_BYTES * found.getKvsCount();
            if (answeredBytes > seen.bytes() + SPARE_ANSWER_BYTES)
                throw Status.RESOURCE_EXHAUSTED.because(
                        "the ranges of this transaction hold more than the whole store; read them apart");
            return ResponseOp.newBuilder().setResponseRange(found).build();
        };
    }

    private Supplier<ResponseOp> put(PutRequest request) {
        byte[] asked = request.getKey().toByteArray();
        Version before = space.latest(asked);
        Version old = Version.exists(before) ? before : null;
        if (old == null && (request.getIgnoreValue() || request.getIgnoreLease()))
            throw EtcdError.KEY_NOT_FOUND.exception();
        if (request.getLease() != 0 && !space.leases().containsKey(request.getLease()))
            throw EtcdError.LEASE_NOT_FOUND.exception();
        long revision = initial.revision() + 1;
        space = space.with(
                new Version(
                        before != null ? before.key : asked,
                        old != null && request.getIgnoreValue()
                                ? old.value
                                : request.getValue().toByteArray(),
                        old != null ? old.created : revision,
                        revision,
                        old != null ? old.number + 1 : 1,
                        old != null && request.getIgnoreLease() ? old.lease : request.getLease(),
                        space.history().end()),
                before);
        puts = true;
        Version shown = request.getPrevKv() ? old : null;
        return () -> {
            PutResponse.Builder response = PutResponse.newBuilder().setHeader(header(revision));
            if (shown != null) response.setPrevKv(shown.toKeyValue(true));
            return ResponseOp.newBuilder().setResponsePut(response).build();
        };
    }

    private Supplier<ResponseOp> delete(DeleteRangeRequest request) {
        List<Version> doomed = space.live().in(new Span(request.getKey(), request.getRangeEnd()));
        space = space.without(doomed, initial.revision() + 1);
        long revision = space.revision();
        return () -> {
            DeleteRangeResponse.Builder response =
                    DeleteRangeResponse.newBuilder().setHeader(header(revision)).setDeleted(doomed.size());
            if (request.getPrevKv()) doomed.forEach(version -> response.addPrevKvs(version.toKeyValue(true)));
            return ResponseOp.newBuilder().setResponseDeleteRange(response).build();
        };
    }

    /** As in etcd, nested comparisons too see the keys as they were before the whole transaction. */
    private Supplier<ResponseOp> branch(TxnRequest request) {
        boolean succeeded = request.getCompareList().stream().allMatch(this::holds);
        List<Supplier<ResponseOp>> answers = new ArrayList<>();
        for (RequestOp operation : succeeded ? request.getSuccessList() : request.getFailureList())
            answers.add(run(operation));
        return () -> {
            TxnResponse.Builder response =
                    TxnResponse.newBuilder().setHeader(header(0)).setSucceeded(succeeded);
            answers.forEach(answer -> response.addResponses(answer.get()));
            return ResponseOp.newBuilder().setResponseTxn(response).build();
        };
    }

    private boolean holds(Compare compare) {
        Span span = new Span(compare.getKey(), compare.getRangeEnd());
        byte[] value = compare.getValue().toByteArray();
        Version one = span.single ? initial.live().get(span.from) : null;
        if (one != null) return holds(compare, value, one);
        List<Version> versions = span.single ? List.of() : initial.live().in(span);
        walk(versions.size());
        if (!versions.isEmpty()) return versions.stream().allMatch(version -> holds(compare, value, version));
        return compare.getTarget() != Compare.CompareTarget.VALUE
                && holds(compare, value, Version.deletion(span.from, 0, Version.BEFORE_HISTORY));
    }

    /** Comparisons run on the log's thread of every node, and a request has room for thousands over the whole store. */
    private void walk(long keys) {
        walkedKeys += keys;
        if (walkedKeys > initial.live().size() + SPARE_WALKED_KEYS)
            throw Status.RESOURCE_EXHAUSTED.because(
                    "this transaction looks at a million keys more than the store has; split it");
    }

    private static boolean holds(Compare compare, byte[] value, Version version) {
        int order = switch (compare.getTarget()) {
            case VERSION -> Long.compare(version.number, compare.getVersion());
            case CREATE -> Long.compare(version.created, compare.getCreateRevision());
            case MOD -> Long.compare(version.modified, compare.getModRevision());
            case LEASE -> Long.compare(version.lease, compare.getLease());
            case VALUE -> Span.ORDER.compare(version.value, value);
            case UNRECOGNIZED -> 0;
        };
        return switch (compare.getResult()) {
            case EQUAL -> order == 0;
            case NOT_EQUAL -> order != 0;
            case GREATER -> order > 0;
            case LESS -> order < 0;
            case UNRECOGNIZED -> true;
        };
    }

    private static ResponseHeader header(long revision) {
        return ResponseHeader.newBuilder().setRevision(revision).build();
    }
}
