package dev.muster.etcd.service;

import dev.muster.cluster.NodeId;
import dev.muster.consensus.LogStatus;
import dev.muster.etcd.api.Acknowledgement;
import dev.muster.etcd.api.AlarmMember;
import dev.muster.etcd.api.AlarmRequest;
import dev.muster.etcd.api.AlarmResponse;
import dev.muster.etcd.api.AlarmType;
import dev.muster.etcd.api.HashKVRequest;
import dev.muster.etcd.api.HashResponse;
import dev.muster.etcd.api.Nothing;
import dev.muster.etcd.api.SnapshotResponse;
import dev.muster.etcd.api.StatusResponse;
import dev.muster.etcd.format.Stored;
import dev.muster.etcd.rpc.Loop;
import dev.muster.etcd.rpc.Method;
import dev.muster.etcd.rpc.Rpc;
import dev.muster.etcd.store.EtcdError;
import dev.muster.etcd.store.KeySpace;
import dev.muster.etcd.store.Ranges;
import dev.muster.etcd.store.State;
import dev.muster.etcd.store.Store;
import dev.muster.grpc.Status;
import java.util.List;

/** The Maintenance service, but for moving the leader. */
final class MaintenanceService {
    private static final String SERVICE = "/etcdserverpb.Maintenance/";

    private final Store store;
    private final Snapshots snapshots;
    private final Loop loop;

    MaintenanceService(Loop loop, Snapshots snapshots) {
        this.store = loop.store();
        this.snapshots = snapshots;
        this.loop = loop;
    }

    List<Method<?>> methods() {
        Nothing nothing = Nothing.getDefaultInstance();
        return List.of(
                Method.unary(
                        SERVICE + "Status",
                        nothing,
                        StatusResponse.getDefaultInstance(),
                        (rpc, none) -> status(rpc),
                        "maintenance/status"),
                Method.unary(
                        SERVICE + "Alarm",
                        AlarmRequest.getDefaultInstance(),
                        AlarmResponse.getDefaultInstance(),
                        MaintenanceService::alarm,
                        "maintenance/alarm"),
                Method.unary(
                        SERVICE + "Defragment",
                        nothing,
                        Acknowledgement.getDefaultInstance(),
                        (rpc, none) -> defragment(rpc),
                        "maintenance/defragment"),
                Method.unary(
                        SERVICE + "Hash",
                        nothing,
                        HashResponse.getDefaultInstance(),
                        (rpc, none) -> hash(rpc, 0, false),
                        "maintenance/hash"),
                Method.unary(
                        SERVICE + "HashKV",
                        HashKVRequest.getDefaultInstance(),
                        HashResponse.getDefaultInstance(),
                        (rpc, request) -> hash(rpc, request.getRevision(), true),
                        "maintenance/hashkv"),
                Method.streaming(
                        SERVICE + "Snapshot",
                        nothing,
                        SnapshotResponse.getDefaultInstance(),
                        (rpc, none) -> snapshot(rpc),
                        "maintenance/snapshot"),
                Services.unsupported(
                        SERVICE + "Downgrade",
                        "maintenance/downgrade",
                        "Muster has no etcd storage version to downgrade"));
    }

    private void status(Rpc rpc) {
        State state = rpc.state();
        state.accounts().requireLogin(rpc.caller());
        LogStatus status = store.log().status();
        NodeId leader = store.log().leadership().leader();
        StatusResponse.Builder response = StatusResponse.newBuilder()
                .setHeader(rpc.header(state.space().revision()))
                .setVersion(Services.VERSION)
                .setDbSize(state.space().bytes())
                .setDbSizeInUse(state.space().bytes())
                .setDbSizeQuota(store.quotaBytes())
                .setLeader(leader == null ? 0 : leader.value())
                .setRaftTerm(status.epoch())
                .setRaftIndex(status.appliedIndex())
                .setRaftAppliedIndex(status.appliedIndex())
                .setIsLearner(status.role() == LogStatus.Role.LEARNER);
        String obstacle = status.obstacle();
        if (leader == null) response.addErrors(EtcdError.NO_LEADER.exception().reason());
        else if (obstacle != null) response.addErrors(obstacle);
        if (state.alarm() != State.Alarm.NONE)
            response.addErrors("memberID:" + Long.toUnsignedString(status.self().value()) + " alarm:NOSPACE ");
        rpc.reply(response.build());
    }

    /** There is one alarm for the whole store, and each member reports it as its own. */
    private static void alarm(Rpc rpc, AlarmRequest request) {
        rpc.whenCurrent(() -> {
            State state = rpc.state();
            boolean reads = request.getAction() == AlarmRequest.AlarmAction.GET;
            boolean raises = request.getAction() == AlarmRequest.AlarmAction.ACTIVATE;
            boolean noSpace = request.getAlarm() == AlarmType.NOSPACE;
            boolean on = state.alarm() != State.Alarm.NONE;
            if (reads) state.accounts().requireLogin(rpc.caller());
            else state.accounts().requireRoot(rpc.caller());
            if (request.getAction() == AlarmRequest.AlarmAction.UNRECOGNIZED
                    || (raises && !noSpace && request.getAlarm() != AlarmType.NONE))
                throw Status.INVALID_ARGUMENT.because("only the alarm NOSPACE can be raised or disarmed");
            if (reads || !noSpace)
                replyWithAlarm(rpc, reads && on && (noSpace || request.getAlarm() == AlarmType.NONE));
            else rpc.propose(Stored.Command.newBuilder().setAlarm(request), done -> replyWithAlarm(rpc, raises || on));
        });
    }

    private static void replyWithAlarm(Rpc rpc, boolean listed) {
        AlarmResponse.Builder response = AlarmResponse.newBuilder().setHeader(rpc.header());
        if (listed)
            response.addAlarms(AlarmMember.newBuilder()
                    .setMemberID(response.getHeader().getMemberId())
                    .setAlarm(AlarmType.NOSPACE));
        rpc.reply(response.build());
    }

    /** Compaction frees memory at once, and the log's snapshots free the disk, so there is nothing to do. */
    private static void defragment(Rpc rpc) {
        rpc.state().accounts().requireRoot(rpc.caller());
        rpc.acknowledge(rpc.state().space().revision());
    }

    private static void hash(Rpc rpc, long asked, boolean withRevisions) {
        rpc.whenCurrent(() -> {
            State state = rpc.state();
            state.accounts().requireRoot(rpc.caller());
            KeySpace space = state.space();
            long revision = space.checkReadable(asked);
            rpc.reply(false, () -> {
                HashResponse.Builder response = HashResponse.newBuilder()
                        .setHeader(rpc.header(space.revision()))
                        .setHash(Ranges.hash(space, revision));
                if (withRevisions)
                    response.setCompactRevision(space.compacted()).setHashRevision(revision);
                return response.build();
            });
        });
    }

    /** It needs no majority: a snapshot of the last node is how a lost cluster is rebuilt. */
    private void snapshot(Rpc rpc) {
        Services.requireOperator(rpc, "a snapshot, which holds all of this cluster's data,");
        snapshots.send(rpc, loop);
    }
}
