package dev.muster.etcd.service;

import com.google.protobuf.ByteString;
import dev.muster.etcd.api.Acknowledgement;
import dev.muster.etcd.api.CampaignRequest;
import dev.muster.etcd.api.CampaignResponse;
import dev.muster.etcd.api.LeaderKey;
import dev.muster.etcd.api.LeaderRequest;
import dev.muster.etcd.api.LeaderResponse;
import dev.muster.etcd.api.LockRequest;
import dev.muster.etcd.api.LockResponse;
import dev.muster.etcd.api.ProclaimRequest;
import dev.muster.etcd.api.RangeRequest;
import dev.muster.etcd.api.RequestOp;
import dev.muster.etcd.api.ResignRequest;
import dev.muster.etcd.api.UnlockRequest;
import dev.muster.etcd.api.WatchCreateRequest;
import dev.muster.etcd.rpc.Loop;
import dev.muster.etcd.rpc.Method;
import dev.muster.etcd.rpc.Rpc;
import dev.muster.etcd.store.Ranges;
import dev.muster.etcd.watch.Change;
import dev.muster.etcd.watch.Watchers;
import dev.muster.grpc.Status;
import java.util.List;
import java.util.function.Consumer;

/** The Lock and Election services. */
final class LockService {
    private static final String LOCK = "/v3lockpb.Lock/";
    private static final String ELECTION = "/v3electionpb.Election/";

    private final Loop loop;
    private final Watchers hub;

    LockService(Loop loop, Watchers hub) {
        this.loop = loop;
        this.hub = hub;
    }

    List<Method<?>> methods() {
        Acknowledgement acknowledgement = Acknowledgement.getDefaultInstance();
        return List.of(
                Method.unary(
                        LOCK + "Lock",
                        LockRequest.getDefaultInstance(),
                        LockResponse.getDefaultInstance(),
                        this::lock,
                        "lock/lock"),
                Method.unary(
                        LOCK + "Unlock",
                        UnlockRequest.getDefaultInstance(),
                        acknowledgement,
                        LockService::unlock,
                        "lock/unlock"),
                Method.unary(
                        ELECTION + "Campaign",
                        CampaignRequest.getDefaultInstance(),
                        CampaignResponse.getDefaultInstance(),
                        this::campaign,
                        "election/campaign"),
                Method.unary(
                        ELECTION + "Proclaim",
                        ProclaimRequest.getDefaultInstance(),
                        acknowledgement,
                        LockService::proclaim,
                        "election/proclaim"),
                Method.unary(
                        ELECTION + "Leader",
                        LeaderRequest.getDefaultInstance(),
                        LeaderResponse.getDefaultInstance(),
                        LockService::leader,
                        "election/leader"),
                Method.streaming(
                        ELECTION + "Observe",
                        LeaderRequest.getDefaultInstance(),
                        LeaderResponse.getDefaultInstance(),
                        (rpc, request) -> new Observer(rpc, request.getName()).look(),
                        "election/observe"),
                Method.unary(
                        ELECTION + "Resign",
                        ResignRequest.getDefaultInstance(),
                        acknowledgement,
                        LockService::resign,
                        "election/resign"));
    }

    private void lock(Rpc rpc, LockRequest request) {
        new Contender(
                        rpc,
                        loop,
                        hub,
                        request.getName(),
                        (header, place) -> rpc.reply(LockResponse.newBuilder()
                                .setHeader(header)
                                .setKey(place.getKey())
                                .build()))
                .join(request.getLease(), ByteString.EMPTY);
    }

    private static void unlock(Rpc rpc, UnlockRequest request) {
        KvService.write(
                rpc,
                Contender.delete(request.getKey()).build(),
                done -> rpc.acknowledge(done.after().revision()));
    }

    private void campaign(Rpc rpc, CampaignRequest request) {
        new Contender(
                        rpc,
                        loop,
                        hub,
                        request.getName(),
                        (header, place) -> rpc.reply(CampaignResponse.newBuilder()
                                .setHeader(header)
                                .setLeader(place)
                                .build()))
                .join(request.getLease(), request.getValue());
    }

    private static void proclaim(Rpc rpc, ProclaimRequest request) {
        LeaderKey place = given(request.hasLeader(), request.getLeader());
        RequestOp.Builder put = Contender.put(place.getKey(), request.getValue(), 0);
        put.getRequestPutBuilder().setIgnoreLease(true);
        KvService.write(rpc, Contender.operation(Contender.ifHeld(place, put)), done -> {
            if (!done.puts()) throw Status.UNKNOWN.because("election: not leader");
            rpc.acknowledge(done.after().revision());
        });
    }

    private static void resign(Rpc rpc, ResignRequest request) {
        LeaderKey place = given(request.hasLeader(), request.getLeader());
        KvService.write(
                rpc,
                Contender.operation(Contender.ifHeld(place, Contender.delete(place.getKey()))),
                done -> rpc.acknowledge(done.after().revision()));
    }

    private static void leader(Rpc rpc, LeaderRequest request) {
        findLeader(rpc, request.getName(), found -> {
            if (!found.hasKv()) throw Status.UNKNOWN.because("election: no leader");
            rpc.reply(found);
        });
    }

    private static void findLeader(Rpc rpc, ByteString name, Consumer<LeaderResponse> next) {
        RangeRequest first = Contender.line(name).build();
        KvService.read(
                rpc,
                RequestOp.newBuilder().setRequestRange(first).build(),
                false,
                space -> rpc.compute(Ranges.isQuick(space, first), () -> Ranges.read(space, first), found -> {
                    LeaderResponse.Builder response =
                            LeaderResponse.newBuilder().setHeader(rpc.header(space.revision()));
                    if (found.getKvsCount() > 0) response.setKv(found.getKvs(0));
                    next.accept(response.build());
                }));
    }

    private static LeaderKey given(boolean present, LeaderKey place) {
        if (!present) throw Status.UNKNOWN.because("\"leader\" field must be provided");
        return place;
    }

    /** Sends the leader, each value that it proclaims, and then its successor. */
    private final class Observer {
        private final Rpc rpc;
        private final ByteString name;
        private final Lookout lookout;
        private long sentRevision;

        Observer(Rpc rpc, ByteString name) {
            this.rpc = rpc;
            this.name = name;
            lookout = new Lookout(rpc, hub, loop::execute);
            rpc.onOver(lookout::close);
        }

        void look() {
            findLeader(rpc, name, found -> {
                WatchCreateRequest.Builder keys = WatchCreateRequest.newBuilder();
                if (found.hasKv()) {
                    send(found);
                    keys.setKey(found.getKv().getKey());
                } else {
                    keys.setKey(Contender.line(name).getKey())
                            .setRangeEnd(Contender.line(name).getRangeEnd());
                }
                rpc.flush();
                lookout.watch(
                        List.of(keys.build()),
                        found.getHeader().getRevision(),
                        change -> found.hasKv() && proclaimed(change),
                        this::look);
            });
        }

        private boolean proclaimed(Change change) {
            if (change.after().isDeletion()) return false;
            send(LeaderResponse.newBuilder()
                    .setHeader(rpc.header(change.revision()))
                    .setKv(change.after().toKeyValue(true))
                    .build());
            return true;
        }

        private void send(LeaderResponse leader) {
            if (leader.getKv().getModRevision() == sentRevision) return;
            sentRevision = leader.getKv().getModRevision();
            rpc.send(leader);
        }
    }
}
