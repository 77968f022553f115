package dev.muster.etcd.store;

import com.google.protobuf.ByteString;
import dev.muster.etcd.api.PutRequest;
import dev.muster.etcd.api.RangeRequest;
import dev.muster.etcd.api.RequestOp;
import dev.muster.etcd.api.TxnRequest;
import dev.muster.grpc.StatusException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** What can be said of an operation without looking at any key. */
public final class Requests {
    /** In each list of a transaction. A nested one has what its parent's longest list leaves. */
    public static final int MAX_OPERATIONS = 128;

    /** Of a request that goes to the log. */
    public static final int MAX_BYTES = 1536 * 1024;

    private Requests() {}

    /** Whether its answer is quick to find, whatever the store holds. */
    public static boolean isQuick(RequestOp operation) {
        return switch (operation.getRequestCase()) {
            case REQUEST_RANGE ->
                operation.getRequestRange().getRangeEnd().isEmpty()
                        && operation.getRequestRange().getRevision() <= 0;
            case REQUEST_DELETE_RANGE ->
                operation.getRequestDeleteRange().getRangeEnd().isEmpty()
                        || !operation.getRequestDeleteRange().getPrevKv();
            case REQUEST_TXN -> {
                TxnRequest txn = operation.getRequestTxn();
                yield txn.getCompareList().stream()
                                .allMatch(compare -> compare.getRangeEnd().isEmpty())
                        && txn.getSuccessList().stream().allMatch(Requests::isQuick)
                        && txn.getFailureList().stream().allMatch(Requests::isQuick);
            }
            case REQUEST_PUT, REQUEST_NOT_SET -> true;
        };
    }

    /** Whether any branch has a put or a delete. */
    public static boolean writes(RequestOp operation) {
        if (!operation.hasRequestTxn()) return !operation.hasRequestRange();
        TxnRequest txn = operation.getRequestTxn();
        return txn.getSuccessList().stream().anyMatch(Requests::writes)
                || txn.getFailureList().stream().anyMatch(Requests::writes);
    }

    /** Throws {@link StatusException} for an operation that etcd would refuse. */
    public static void check(RequestOp operation) {
        check(operation, MAX_OPERATIONS);
        if (operation.hasRequestTxn()) {
            footprint(operation.getRequestTxn().getSuccessList());
            footprint(operation.getRequestTxn().getFailureList());
        }
    }

    private static void check(RequestOp operation, int allowed) {
        switch (operation.getRequestCase()) {
            case REQUEST_RANGE -> {
                RangeRequest range = operation.getRequestRange();
                checkKey(range.getKey());
                refuseIf(
                        range.getSortOrder() == RangeRequest.SortOrder.UNRECOGNIZED
                                || range.getSortTarget() == RangeRequest.SortTarget.UNRECOGNIZED,
                        EtcdError.INVALID_SORT);
            }
            case REQUEST_PUT -> {
                PutRequest put = operation.getRequestPut();
                checkKey(put.getKey());
                refuseIf(put.getIgnoreValue() && !put.getValue().isEmpty(), EtcdError.VALUE_PROVIDED);
                refuseIf(put.getIgnoreLease() && put.getLease() != 0, EtcdError.LEASE_PROVIDED);
            }
            case REQUEST_DELETE_RANGE ->
                checkKey(operation.getRequestDeleteRange().getKey());
            case REQUEST_TXN -> {
                TxnRequest txn = operation.getRequestTxn();
                int longest = Math.max(txn.getCompareCount(), Math.max(txn.getSuccessCount(), txn.getFailureCount()));
                refuseIf(longest > allowed, EtcdError.TOO_MANY_OPERATIONS);
                txn.getCompareList().forEach(compare -> checkKey(compare.getKey()));
                txn.getSuccessList().forEach(inner -> check(inner, allowed - longest));
                txn.getFailureList().forEach(inner -> check(inner, allowed - longest));
            }
            case REQUEST_NOT_SET -> throw EtcdError.KEY_NOT_FOUND.exception();
        }
    }

    /** The keys that a list of operations may put, and the intervals that it may delete. */
    private static final class Footprint {
        private static final Comparator<ByteString> ORDER = ByteString.unsignedLexicographicalComparator();
        private static final ByteString ZERO = ByteString.copyFrom(new byte[1]);

        final Set<ByteString> puts = new HashSet<>();

        /** Disjoint; from the first key of each to the first beyond it. */
        final NavigableMap<ByteString, ByteString> deletes = new TreeMap<>(ORDER);

        void put(ByteString key) {
            Map.Entry<ByteString, ByteString> below = deletes.floorEntry(key);
            refuseIf(
                    !puts.add(key) || (below != null && ORDER.compare(key, below.getValue()) < 0),
                    EtcdError.DUPLICATE_KEY);
        }

        /** etcd takes an open end for an empty interval here, and so lets a put follow the deletion of all keys. */
        void delete(ByteString key, ByteString rangeEnd) {
            ByteString from = key;
            ByteString to = rangeEnd.isEmpty() ? key.concat(ZERO) : rangeEnd;
            if (ORDER.compare(from, to) >= 0) return;
            for (var met = deletes.floorEntry(to);
                    met != null && ORDER.compare(met.getValue(), from) >= 0;
                    met = deletes.floorEntry(to)) {
                deletes.remove(met.getKey());
                if (ORDER.compare(met.getKey(), from) < 0) from = met.getKey();
                if (ORDER.compare(met.getValue(), to) > 0) to = met.getValue();
            }
            deletes.put(from, to);
        }
    }

    private static Footprint footprint(List<RequestOp> operations) {
        Footprint all = new Footprint();
        for (RequestOp operation : operations) {
            if (operation.hasRequestDeleteRange())
                all.delete(
                        operation.getRequestDeleteRange().getKey(),
                        operation.getRequestDeleteRange().getRangeEnd());
        }
        for (RequestOp operation : operations) {
            if (!operation.hasRequestTxn()) continue;
            Footprint either = footprint(operation.getRequestTxn().getSuccessList());
            Footprint other = footprint(operation.getRequestTxn().getFailureList());
            either.puts.addAll(other.puts);
            either.puts.forEach(all::put);
            either.deletes.forEach(all::delete);
            other.deletes.forEach(all::delete);
        }
        for (RequestOp operation : operations) {
            if (operation.hasRequestPut()) all.put(operation.getRequestPut().getKey());
        }
        return all;
    }

    private static void checkKey(ByteString key) {
        refuseIf(key.isEmpty(), EtcdError.EMPTY_KEY);
    }

    private static void refuseIf(boolean wrong, EtcdError error) {
        if (wrong) throw error.exception();
    }
}
