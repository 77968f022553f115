package dev.muster.etcd.service;

import com.google.protobuf.ByteString;
import dev.muster.consensus.Outcome;
import dev.muster.etcd.api.Compare;
import dev.muster.etcd.api.DeleteRangeRequest;
import dev.muster.etcd.api.LeaderKey;
import dev.muster.etcd.api.LeaseGrantRequest;
import dev.muster.etcd.api.PutRequest;
import dev.muster.etcd.api.RangeRequest;
import dev.muster.etcd.api.RequestOp;
import dev.muster.etcd.api.ResponseHeader;
import dev.muster.etcd.api.TxnRequest;
import dev.muster.etcd.api.WatchCreateRequest;
import dev.muster.etcd.format.Stored;
import dev.muster.etcd.rpc.Loop;
import dev.muster.etcd.rpc.Rpc;
import dev.muster.etcd.store.KeySpace;
import dev.muster.etcd.store.Ranges;
import dev.muster.etcd.store.Span;
import dev.muster.etcd.store.Version;
import dev.muster.etcd.watch.Watchers;
import dev.muster.grpc.Status;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Waits in the line for a lock or an election. The line is the one that etcd's client libraries keep for themselves: each
 * puts the name, a slash and its lease in hex, and the key that was created first has its turn.
 */
final class Contender {
    /** What etcd grants to a caller that brings no lease. */
    private static final long OWN_LEASE_SECONDS = 60;

    private static final long RETRY_MS = 500;
    private static final ByteString SLASH = ByteString.copyFromUtf8("/");

    private final Rpc rpc;
    private final Loop loop;
    private final Lookout lookout;
    private final ByteString name;
    private final BiConsumer<ResponseHeader, LeaderKey> won;
    private LeaderKey place = LeaderKey.getDefaultInstance();

    Contender(Rpc rpc, Loop loop, Watchers hub, ByteString name, BiConsumer<ResponseHeader, LeaderKey> won) {
        this.rpc = rpc;
        this.loop = loop;
        lookout = new Lookout(rpc, hub, loop::execute);
        this.name = name;
        this.won = won;
    }

    /** The keys of a line, by the time that they joined it. */
    static RangeRequest.Builder line(ByteString name) {
        ByteString prefix = name.concat(SLASH);
        return RangeRequest.newBuilder()
                .setKey(prefix)
                .setRangeEnd(Span.endOfPrefix(prefix))
                .setSortTarget(RangeRequest.SortTarget.CREATE)
                .setLimit(1);
    }

    /** Does the operation if the key is still the one that took that place. */
    static TxnRequest.Builder ifHeld(LeaderKey place, RequestOp.Builder operation) {
        return TxnRequest.newBuilder()
                .addCompare(created(place.getKey(), place.getRev()))
                .addSuccess(operation);
    }

    static RequestOp.Builder put(ByteString key, ByteString value, long lease) {
        return RequestOp.newBuilder()
                .setRequestPut(
                        PutRequest.newBuilder().setKey(key).setValue(value).setLease(lease));
    }

    static RequestOp.Builder delete(ByteString key) {
        return RequestOp.newBuilder()
                .setRequestDeleteRange(DeleteRangeRequest.newBuilder().setKey(key));
    }

    static RequestOp operation(TxnRequest.Builder txn) {
        return RequestOp.newBuilder().setRequestTxn(txn).build();
    }

    /** A lease that is in the line already keeps its place. */
    void join(long lease, ByteString value) {
        if (lease == 0) {
            LeaseService.grant(
                    rpc,
                    LeaseGrantRequest.newBuilder().setTTL(OWN_LEASE_SECONDS).build(),
                    granted -> join(granted.getID(), value));
            return;
        }
        ByteString key = name.concat(SLASH).concat(ByteString.copyFromUtf8(Long.toString(lease, 16)));
        Compare.Builder unchanged = Compare.newBuilder()
                .setKey(key)
                .setTarget(Compare.CompareTarget.VALUE)
                .setValue(value);
        // It does nothing, and makes the permission to read the line a condition of joining it.
        RequestOp.Builder look = RequestOp.newBuilder().setRequestRange(line(name));
        TxnRequest.Builder txn =
                TxnRequest.newBuilder().addCompare(unchanged).addSuccess(look).addFailure(put(key, value, lease));
        KvService.write(rpc, operation(txn), done -> {
            place = LeaderKey.newBuilder()
                    .setName(name)
                    .setKey(key)
                    .setLease(lease)
                    .setRev(createRevision(done.after(), key))
                    .build();
            rpc.lasts();
            rpc.onOver(this::leave);
            look(done.after());
        });
    }

    private void look(KeySpace space) {
        if (rpc.isOver()) return;
        if (createRevision(space, place.getKey()) != place.getRev())
            throw Status.UNKNOWN.because("mutex: session is expired");
        RangeRequest ahead = ahead().build();
        rpc.compute(Ranges.isQuick(space, ahead), () -> Ranges.read(space, ahead), found -> {
            if (found.getKvsCount() == 0) {
                rpc.onOver(lookout::close);
                won.accept(rpc.header(space.revision()), place);
                return;
            }
            List<WatchCreateRequest> keys = Stream.of(found.getKvs(0).getKey(), place.getKey())
                    .map(key -> WatchCreateRequest.newBuilder()
                            .setKey(key)
                            .addFilters(WatchCreateRequest.FilterType.NOPUT)
                            .build())
                    .toList();
            lookout.watch(
                    keys,
                    space.revision(),
                    change -> false,
                    () -> KvService.read(
                            rpc, RequestOp.newBuilder().setRequestRange(ahead).build(), false, this::look));
        });
    }

    private RangeRequest.Builder ahead() {
        return line(name)
                .setSortOrder(RangeRequest.SortOrder.DESCEND)
                .setMaxCreateRevision(place.getRev() - 1)
                .setKeysOnly(true);
    }

    /** Unless its turn has come: the client may have asked again through another node, and been told that it has won. */
    private void leave() {
        lookout.close();
        RangeRequest.Builder line = line(name);
        Compare.Builder first = created(line.getKey(), place.getRev() - 1)
                .setRangeEnd(line.getRangeEnd())
                .setResult(Compare.CompareResult.GREATER);
        TxnRequest.Builder txn =
                TxnRequest.newBuilder().addCompare(first).addFailure(operation(ifHeld(place, delete(place.getKey()))));
        var unused = loop.store()
                .propose(Stored.Command.newBuilder().setOperation(operation(txn)), rpc.caller())
                .thenAccept(outcome -> {
                    if (!(outcome instanceof Outcome.Applied)) loop.execute(this::leaveLater);
                });
    }

    /** What failed the call, such as the lack of a leader, often fails its leaving too. */
    private void leaveLater() {
        loop.vertx().setTimer(RETRY_MS, due -> {
            if (createRevision(rpc.state().space(), place.getKey()) == place.getRev()) leave();
        });
    }

    private static Compare.Builder created(ByteString key, long revision) {
        return Compare.newBuilder()
                .setKey(key)
                .setTarget(Compare.CompareTarget.CREATE)
                .setCreateRevision(revision);
    }

    private static long createRevision(KeySpace space, ByteString key) {
        Version version = space.live().get(key.toByteArray());
        return version == null ? 0 : version.createRevision();
    }
}
