package dev.muster.etcd.service;

import static java.util.Objects.requireNonNull;

import dev.muster.etcd.api.Acknowledgement;
import dev.muster.etcd.api.LeaseGrantRequest;
import dev.muster.etcd.api.LeaseId;
import dev.muster.etcd.api.LeaseLeasesResponse;
import dev.muster.etcd.api.LeaseResponse;
import dev.muster.etcd.api.LeaseTimeToLiveRequest;
import dev.muster.etcd.api.LeaseTimeToLiveResponse;
import dev.muster.etcd.api.Nothing;
import dev.muster.etcd.format.Stored;
import dev.muster.etcd.rpc.Loop;
import dev.muster.etcd.rpc.Method;
import dev.muster.etcd.rpc.Rpc;
import dev.muster.etcd.store.Lease;
import dev.muster.etcd.store.State;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** The Lease service. */
final class LeaseService {
    private static final String SERVICE = "/etcdserverpb.Lease/";

    /** Keep-alives of one stream that wait for the leader, before no more are read. */
    private static final int MAX_RENEWING = 4096;

    private final LeaseQuestions renewals;
    private final LeaseQuestions timesLeft;

    LeaseService(Loop loop) {
        renewals = new LeaseQuestions(loop, true);
        timesLeft = new LeaseQuestions(loop, false);
    }

    List<Method<?>> methods() {
        return List.of(
                Method.unary(
                        SERVICE + "LeaseGrant",
                        LeaseGrantRequest.getDefaultInstance(),
                        LeaseResponse.getDefaultInstance(),
                        (rpc, request) -> grant(rpc, request, rpc::reply),
                        "lease/grant"),
                Method.unary(
                        SERVICE + "LeaseRevoke",
                        LeaseId.getDefaultInstance(),
                        Acknowledgement.getDefaultInstance(),
                        LeaseService::revoke,
                        "lease/revoke",
                        "kv/lease/revoke"),
                Method.twoWay(
                        SERVICE + "LeaseKeepAlive",
                        LeaseId.getDefaultInstance(),
                        LeaseResponse.getDefaultInstance(),
                        KeepAlives::new,
                        "lease/keepalive"),
                Method.unary(
                        SERVICE + "LeaseTimeToLive",
                        LeaseTimeToLiveRequest.getDefaultInstance(),
                        LeaseTimeToLiveResponse.getDefaultInstance(),
                        this::timeToLive,
                        "lease/timetolive",
                        "kv/lease/timetolive"),
                Method.unary(
                        SERVICE + "LeaseLeases",
                        Nothing.getDefaultInstance(),
                        LeaseLeasesResponse.getDefaultInstance(),
                        LeaseService::list,
                        "lease/leases",
                        "kv/lease/leases"));
    }

    static void grant(Rpc rpc, LeaseGrantRequest request, Consumer<LeaseResponse> next) {
        long id = request.getID() != 0
                ? request.getID()
                : ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
        Services.proposeIfAllowed(
                rpc,
                state -> state.accounts().requireLogin(rpc.caller()),
                Stored.Command.newBuilder()
                        .setGrant(Stored.Lease.newBuilder().setId(id).setTtlSeconds(request.getTTL())),
                done -> next.accept(LeaseResponse.newBuilder()
                        .setHeader(rpc.header(done.after().revision()))
                        .setID(id)
                        .setTTL(requireNonNull(done.after().leases().get(id)).ttlSeconds())
                        .build()));
    }

    private static void revoke(Rpc rpc, LeaseId request) {
        Services.proposeIfAllowed(
                rpc,
                state -> state.accounts().requireLogin(rpc.caller()),
                Stored.Command.newBuilder().setRevoke(Stored.Revoke.newBuilder().setId(request.getID())),
                done -> rpc.acknowledge(done.after().revision()));
    }

    private void timeToLive(Rpc rpc, LeaseTimeToLiveRequest request) {
        rpc.whenCurrent(() -> {
            State state = rpc.state();
            Lease lease = state.space().leases().get(request.getID());
            state.accounts().requireLease(rpc.caller(), request.getKeys() ? lease : null, false);
            var response = LeaseTimeToLiveResponse.newBuilder()
                    .setHeader(rpc.header(state.space().revision()))
                    .setID(request.getID())
                    .setTTL(-1);
            if (lease == null) {
                rpc.reply(response.build());
                return;
            }
            timesLeft.ask(
                    rpc,
                    lease.id(),
                    seconds -> rpc.reply(!request.getKeys(), () -> {
                        if (seconds < 0) return response.build();
                        if (request.getKeys()) lease.keys().all().forEach(version -> response.addKeys(version.key()));
                        return response.setTTL(seconds)
                                .setGrantedTTL(lease.ttlSeconds())
                                .build();
                    }));
        });
    }

    private static void list(Rpc rpc, Nothing unused) {
        rpc.whenCurrent(() -> {
            State state = rpc.state();
            state.accounts().requireLogin(rpc.caller());
            rpc.reply(false, () -> {
                var response = LeaseLeasesResponse.newBuilder()
                        .setHeader(rpc.header(state.space().revision()));
                state.space()
                        .leases()
                        .keySet()
                        .forEach(id -> response.addLeases(LeaseId.newBuilder().setID(id)));
                return response.build();
            });
        });
    }

    private final class KeepAlives implements Method.Inbox<LeaseId> {
        private final Rpc rpc;
        private int renewing;
        private boolean last;

        KeepAlives(Rpc rpc) {
            this.rpc = rpc;
        }

        @Override
        public void take(LeaseId request) {
            State state = rpc.state();
            state.accounts().requireLease(rpc.caller(), state.space().leases().get(request.getID()), true);
            rpc.holdRequests(++renewing >= MAX_RENEWING);
            renewals.ask(rpc, request.getID(), seconds -> {
                rpc.send(LeaseResponse.newBuilder()
                        .setHeader(rpc.header())
                        .setID(request.getID())
                        .setTTL(Math.max(0, seconds))
                        .build());
                rpc.holdRequests(--renewing >= MAX_RENEWING);
                if (last && renewing == 0) rpc.end();
            });
        }

        @Override
        public void last() {
            last = true;
            if (renewing == 0) rpc.end();
        }
    }
}
