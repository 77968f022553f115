package dev.muster.acceptance.etcd;

import static com.google.protobuf.ByteString.copyFromUtf8;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.muster.acceptance.history.etcd.Grpc;
import dev.muster.etcd.api.Acknowledgement;
import dev.muster.etcd.api.CompactionRequest;
import dev.muster.etcd.api.Compare;
import dev.muster.etcd.api.DeleteRangeRequest;
import dev.muster.etcd.api.DeleteRangeResponse;
import dev.muster.etcd.api.LeaseGrantRequest;
import dev.muster.etcd.api.LeaseId;
import dev.muster.etcd.api.LeaseLeasesResponse;
import dev.muster.etcd.api.LeaseResponse;
import dev.muster.etcd.api.LeaseTimeToLiveRequest;
import dev.muster.etcd.api.LeaseTimeToLiveResponse;
import dev.muster.etcd.api.Nothing;
import dev.muster.etcd.api.PutRequest;
import dev.muster.etcd.api.PutResponse;
import dev.muster.etcd.api.RangeRequest;
import dev.muster.etcd.api.RangeResponse;
import dev.muster.etcd.api.RequestOp;
import dev.muster.etcd.api.TxnRequest;
import dev.muster.etcd.api.TxnResponse;
import dev.muster.etcd.api.WatchCreateRequest;
import dev.muster.etcd.api.WatchRequest;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Makes requests that often meet each other, and now and then a wrong one. It leaves out only what its comments name.
 */
final class RandomRequests {
    /** Go's sort keeps ties in key order for up to twelve elements. For more, etcd's order of ties is arbitrary. */
    private static final List<ByteString> KEYS = Stream.of(
                    "a", "a\0", "a/1", "a/2", "a0", "b", "b/1", "c", "d", "é", "\u007f", "\0")
            .map(ByteString::copyFromUtf8)
            .toList();

    private static final int LEASES = 4;

    private final Random random;
    private long revision = 1;
    private long compacted;

    /** {@code path} is the JSON gateway's. */
    record Request(String method, String path, Message message, Message replyType) {
        Request(String method, String path, Message.Builder message, Message replyType) {
            this(method, path, message.build(), replyType);
        }
    }

    RandomRequests(Random random) {
        this.random = random;
    }

    void sawRevision(long seen) {
        revision = Math.max(revision, seen);
    }

    void sawCompaction(long at) {
        compacted = at;
    }

    Request next() {
        int roll = random.nextInt(100);
        if (roll < 25) return new Request("KV/Put", "kv/put", lonePut(), PutResponse.getDefaultInstance());
        if (roll < 52) return new Request("KV/Range", "kv/range", range(), RangeResponse.getDefaultInstance());
        if (roll < 58)
            return new Request("KV/DeleteRange", "kv/deleterange", delete(), DeleteRangeResponse.getDefaultInstance());
        if (roll < 88) return new Request("KV/Txn", "kv/txn", txn(2, oneIn(2)), TxnResponse.getDefaultInstance());
        if (roll < 93) {
            var grant = LeaseGrantRequest.newBuilder()
                    .setID(lease())
                    .setTTL(oneIn(10) ? 9_000_000_001L : 3600 + random.nextInt(9));
            return new Request("Lease/LeaseGrant", "lease/grant", grant, LeaseResponse.getDefaultInstance());
        }
        if (roll < 95)
            return new Request(
                    "Lease/LeaseRevoke",
                    "lease/revoke",
                    LeaseId.newBuilder().setID(lease()),
                    Acknowledgement.getDefaultInstance());
        if (roll < 99) {
            var ask = LeaseTimeToLiveRequest.newBuilder().setID(lease()).setKeys(oneIn(2));
            return new Request(
                    "Lease/LeaseTimeToLive", "lease/timetolive", ask, LeaseTimeToLiveResponse.getDefaultInstance());
        }
        return new Request(
                "Lease/LeaseLeases", "lease/leases", Nothing.newBuilder(), LeaseLeasesResponse.getDefaultInstance());
    }

    Request compaction() {
        var request = CompactionRequest.newBuilder()
                .setRevision(Math.max(1, nearRevision()))
                .setPhysical(oneIn(2));
        return new Request("KV/Compact", "kv/compaction", request, Acknowledgement.getDefaultInstance());
    }

    /** A start lies at most two revisions ahead. */
    WatchRequest watch() {
        long start = oneIn(3) ? 0 : nearRevision();
        // At the compacted revision itself etcd loses a deletion, which Muster delivers: see WatchFaultsIT.
        if (start == compacted) start = 0;
        var create = WatchCreateRequest.newBuilder()
                .setKey(key())
                .setRangeEnd(rangeEnd())
                .setStartRevision(start)
                .setPrevKv(oneIn(2))
                .setFragment(oneIn(4))
                .setWatchId(oneIn(5) ? 1000 + random.nextInt(1000) : 0);
        if (oneIn(4)) create.addFilters(WatchCreateRequest.FilterType.NOPUT);
        if (oneIn(4)) create.addFilters(WatchCreateRequest.FilterType.NODELETE);
        return WatchRequest.newBuilder().setCreateRequest(create).build();
    }

    private RangeRequest.Builder range() {
        var range = RangeRequest.newBuilder()
                .setKey(key())
                .setRangeEnd(rangeEnd())
                .setLimit(oneIn(3) ? random.nextInt(6) - 1 : 0)
                .setRevision(oneIn(4) ? nearRevision() : 0)
                .setSortOrderValue(oneIn(2) ? random.nextInt(3) : 0)
                .setSortTargetValue(oneIn(2) ? random.nextInt(5) : 0)
                .setSerializable(oneIn(5))
                .setKeysOnly(oneIn(5))
                .setCountOnly(oneIn(10))
                .setMinModRevision(oneIn(8) ? nearRevision() : 0)
                .setMaxModRevision(oneIn(8) ? nearRevision() : 0)
                .setMinCreateRevision(oneIn(8) ? nearRevision() : 0)
                .setMaxCreateRevision(oneIn(8) ? nearRevision() : 0);
        // Given a target, a limit and no order, etcd sorts only the first keys. Muster sorts all, as for ASCEND.
        if (range.getSortTargetValue() != 0 && range.getSortOrderValue() == 0) range.setLimit(0);
        return range;
    }

    /** If both the key and the lease are missing, etcd names the key only in a transaction, and Muster everywhere. */
    private PutRequest.Builder lonePut() {
        PutRequest.Builder put = put();
        return put.getIgnoreValue() ? put.clearLease() : put;
    }

    private PutRequest.Builder put() {
        var put = PutRequest.newBuilder()
                .setKey(key())
                .setPrevKv(oneIn(2))
                .setIgnoreValue(oneIn(12))
                .setIgnoreLease(oneIn(12))
                .setLease(oneIn(5) ? lease() : 0);
        if (oneIn(1000)) return put.setValue(ByteString.copyFrom(new byte[1_600_000]));
        return put.getIgnoreValue() && !oneIn(5) ? put : put.setValue(value());
    }

    private DeleteRangeRequest.Builder delete() {
        return DeleteRangeRequest.newBuilder()
                .setKey(key())
                .setRangeEnd(oneIn(3) ? rangeEnd() : ByteString.EMPTY)
                .setPrevKv(oneIn(2));
    }

    /** Either with deletions or with puts that keep a value or lease: etcd panics at such a put of a key just deleted. */
    private TxnRequest.Builder txn(int depth, boolean deletes) {
        var txn = TxnRequest.newBuilder();
        for (int i = oneIn(200) ? 127 + random.nextInt(3) : random.nextInt(3); i > 0; i--) txn.addCompare(compare());
        for (int i = random.nextInt(4); i > 0; i--) txn.addSuccess(operation(depth, deletes));
        for (int i = random.nextInt(4); i > 0; i--) txn.addFailure(operation(depth, deletes));
        return txn;
    }

    private RequestOp.Builder operation(int depth, boolean deletes) {
        var operation = RequestOp.newBuilder();
        return switch (random.nextInt(depth > 0 ? 7 : 6)) {
            case 0, 1, 2 ->
                operation.setRequestPut(deletes ? put().clearIgnoreValue().clearIgnoreLease() : put());
            case 3, 4 -> operation.setRequestRange(range());
            case 5 -> deletes ? operation.setRequestDeleteRange(delete()) : operation.setRequestRange(range());
            default -> operation.setRequestTxn(txn(depth - 1, deletes));
        };
    }

    private Compare.Builder compare() {
        var compare = Compare.newBuilder()
                .setKey(key())
                .setRangeEnd(oneIn(4) ? rangeEnd() : ByteString.EMPTY)
                .setResultValue(random.nextInt(4))
                .setTargetValue(random.nextInt(5));
        return switch (compare.getTarget()) {
            case VERSION -> compare.setVersion(random.nextInt(4));
            case CREATE -> compare.setCreateRevision(oneIn(2) ? 0 : nearRevision());
            case MOD -> compare.setModRevision(oneIn(2) ? 0 : nearRevision());
            case LEASE -> compare.setLease(oneIn(2) ? 0 : lease());
            default -> compare.setValue(value());
        };
    }

    private ByteString key() {
        return oneIn(200) ? ByteString.EMPTY : KEYS.get(random.nextInt(KEYS.size()));
    }

    private ByteString rangeEnd() {
        return oneIn(4) ? ByteString.EMPTY : oneIn(2) ? Grpc.ZERO : key();
    }

    private ByteString value() {
        return copyFromUtf8(List.of("", "x", "y", "xy", "值").get(random.nextInt(5)));
    }

    /** Ids are signed, and none is left to the server's choice. */
    private long lease() {
        return oneIn(LEASES) ? -7 : 1 + random.nextInt(LEASES - 1);
    }

    /** Never negative: etcd reads that as "now", except in a transaction, and Muster everywhere. */
    private long nearRevision() {
        return Math.max(0, oneIn(6) ? compacted - 1 + random.nextInt(3) : revision + 2 - random.nextInt(25));
    }

    private boolean oneIn(int n) {
        return random.nextInt(n) == 0;
    }
}
