package dev.muster.etcd.service;

import dev.muster.cluster.NodeAddress;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.LogStatus;
import dev.muster.consensus.Outcome;
import dev.muster.etcd.api.Acknowledgement;
import dev.muster.etcd.api.Member;
import dev.muster.etcd.api.MemberAddRequest;
import dev.muster.etcd.api.MemberAddResponse;
import dev.muster.etcd.api.MemberId;
import dev.muster.etcd.api.MemberListRequest;
import dev.muster.etcd.api.MemberListResponse;
import dev.muster.etcd.api.MoveLeaderRequest;
import dev.muster.etcd.rpc.Method;
import dev.muster.etcd.rpc.Rpc;
import dev.muster.etcd.store.EtcdError;
import dev.muster.grpc.Status;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The Cluster service, over Muster's own membership. A peer URL names a node's peer port. */
final class ClusterService {
    private static final String SERVICE = "/etcdserverpb.Cluster/";

    /** Less than etcdctl waits. A node that is still catching up by then is listed as a learner. */
    private static final long ADD_SECONDS = 4;

    private final LogNode log;
    private final Member self;

    ClusterService(LogNode log, Member self) {
        this.log = log;
        this.self = self;
    }

    List<Method<?>> methods() {
        MemberId id = MemberId.getDefaultInstance();
        MemberListResponse list = MemberListResponse.getDefaultInstance();
        return List.of(
                Method.unary(
                        SERVICE + "MemberList",
                        MemberListRequest.getDefaultInstance(),
                        list,
                        this::list,
                        "cluster/member/list"),
                Method.unary(
                        SERVICE + "MemberAdd",
                        MemberAddRequest.getDefaultInstance(),
                        MemberAddResponse.getDefaultInstance(),
                        this::add,
                        "cluster/member/add"),
                Method.unary(SERVICE + "MemberRemove", id, list, this::remove, "cluster/member/remove"),
                Method.unary(SERVICE + "MemberPromote", id, list, this::promote, "cluster/member/promote"),
                Services.unsupported(
                        SERVICE + "MemberUpdate",
                        "cluster/member/update",
                        "nodes learn each other's addresses by themselves: restart the member with its new one"),
                Method.unary(
                        "/etcdserverpb.Maintenance/MoveLeader",
                        MoveLeaderRequest.getDefaultInstance(),
                        Acknowledgement.getDefaultInstance(),
                        this::moveLeader,
                        "maintenance/transfer-leadership"));
    }

    /** It needs no login, since clients ask for it to find out where to log in. */
    private void list(Rpc rpc, MemberListRequest request) {
        if (request.getLinearizable()) rpc.whenCurrent(() -> replyWithMembers(rpc));
        else replyWithMembers(rpc);
    }

    private void add(Rpc rpc, MemberAddRequest request) {
        Services.asOperator(rpc, "changing the membership", () -> {
            NodeAddress address = address(request.getPeerURLsList());
            CompletableFuture<Outcome<String>> adding =
                    log.add(address).completeOnTimeout(new Outcome.Applied<>(""), ADD_SECONDS, TimeUnit.SECONDS);
            change(rpc, adding, () -> {
                MemberAddResponse.Builder response =
                        MemberAddResponse.newBuilder().setHeader(rpc.header());
                for (LogStatus.Member member : log.status().members()) {
                    response.addMembers(describe(rpc, member));
                    if (address.equals(member.address())) response.setMember(describe(rpc, member));
                }
                if (!response.hasMember()) {
                    throw Status.FAILED_PRECONDITION.because(
                            "no node at that peer URL has joined yet. Unlike etcd, Muster adds a node"
                                    + " that already runs: start it with an empty data folder, and look at the member list");
                }
                rpc.reply(response.build());
            });
        });
    }

    private void remove(Rpc rpc, MemberId request) {
        Services.asOperator(
                rpc,
                "changing the membership",
                () -> change(
                        rpc,
                        log.remove(member(request.getID(), EtcdError.MEMBER_NOT_FOUND)
                                .id()),
                        () -> replyWithMembers(rpc)));
    }

    /** A learner votes by itself once it has caught up, so this only says whether it has. */
    private void promote(Rpc rpc, MemberId request) {
        Services.asOperator(rpc, "changing the membership", () -> {
            if (!member(request.getID(), EtcdError.MEMBER_NOT_FOUND).voter())
                throw EtcdError.LEARNER_NOT_READY.exception();
            replyWithMembers(rpc);
        });
    }

    private void moveLeader(Rpc rpc, MoveLeaderRequest request) {
        rpc.whenCurrent(() -> {
            rpc.state().accounts().requireRoot(rpc.caller());
            LogStatus.Member target = member(request.getTargetID(), EtcdError.BAD_TRANSFEREE);
            if (!target.voter()) throw EtcdError.BAD_TRANSFEREE.exception();
            Runnable done = () -> rpc.acknowledge(rpc.state().space().revision());
            if (target.id().equals(log.leadership().leader())) done.run();
            else change(rpc, log.transferLeadership(target.id()), done);
        });
    }

    private static void change(Rpc rpc, CompletableFuture<Outcome<String>> change, Runnable next) {
        rpc.when(change, outcome -> {
            if (outcome instanceof Outcome.Refused<String> refused)
                throw Status.FAILED_PRECONDITION.because(refused.reason());
            if (outcome instanceof Outcome.Unknown) throw EtcdError.OUTCOME_UNKNOWN.exception();
            next.run();
        });
    }

    private LogStatus.Member member(long id, EtcdError unknown) {
        return log.status().members().stream()
                .filter(member -> member.id().value() == id)
                .findAny()
                .orElseThrow(unknown::exception);
    }

    private void replyWithMembers(Rpc rpc) {
        MemberListResponse.Builder response = MemberListResponse.newBuilder().setHeader(rpc.header());
        log.status().members().stream()
                .map(member -> describe(rpc, member))
                .sorted((one, other) -> Long.compareUnsigned(one.getID(), other.getID()))
                .forEach(response::addMembers);
        if (response.getMembersCount() == 0) response.addMembers(self);
        rpc.reply(response.build());
    }

    /** A member whose etcd port is off has no client URL. */
    private Member describe(Rpc rpc, LogStatus.Member member) {
        long id = member.id().value();
        Member announced = id == self.getID() ? self : rpc.state().members().get(id);
        Member.Builder described =
                announced != null ? announced.toBuilder() : Member.newBuilder().setID(id);
        NodeAddress address = member.address();
        if (announced == null && address != null) {
            described
                    .setName(address.toString())
                    .addPeerURLs((self.getPeerURLs(0).startsWith("https") ? "https://" : "http://")
                            + NodeAddress.join(address.host(), address.peerPort()));
        }
        return described.setIsLearner(!member.voter()).build();
    }

    private static NodeAddress address(List<String> urls) {
        try {
            if (urls.size() != 1) throw EtcdError.BAD_URLS.exception();
            NodeAddress peer = NodeAddress.parse(urls.get(0).replaceFirst("^https?://(.*?)/?$", "$1"), 0);
            return new NodeAddress(peer.host(), peer.port() - (peer.peerPort() - peer.port()));
        } catch (IllegalArgumentException e) {
            throw EtcdError.BAD_URLS.exception();
        }
    }
}
