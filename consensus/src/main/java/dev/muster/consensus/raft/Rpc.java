package dev.muster.consensus.raft;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowResponse;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.muster.consensus.group.Network;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** JRaft's calls on the wire: a byte that names the call, then JRaft's own message. */
enum Rpc {
    APPEND(1),
    VOTE(2),
    INSTALL_SNAPSHOT(3),
    TIMEOUT_NOW(4);

    private final byte code;

    Rpc(int code) {
        this.code = (byte) code;
    }

    static Rpc of(Message request) {
        if (request instanceof AppendEntriesRequest) return APPEND;
        if (request instanceof RequestVoteRequest) return VOTE;
        if (request instanceof InstallSnapshotRequest) return INSTALL_SNAPSHOT;
        if (request instanceof TimeoutNowRequest) return TIMEOUT_NOW;
        throw new IllegalArgumentException(
                "no call takes a " + request.getClass().getSimpleName());
    }

    static Rpc of(ByteString encoded) {
        for (Rpc rpc : values()) {
            if (rpc.code == encoded.byteAt(0)) return rpc;
        }
        throw new IllegalArgumentException("this release has no Raft call " + encoded.byteAt(0));
    }

    ByteString encode(Message request) {
        return ByteString.copyFrom(new byte[] {code}).concat(request.toByteString());
    }

    Message response(ByteString bytes) {
        return switch (this) {
            case APPEND -> Network.parse(AppendEntriesResponse.parser(), bytes);
            case VOTE -> Network.parse(RequestVoteResponse.parser(), bytes);
            case INSTALL_SNAPSHOT -> Network.parse(InstallSnapshotResponse.parser(), bytes);
            case TIMEOUT_NOW -> Network.parse(TimeoutNowResponse.parser(), bytes);
        };
    }

    /** Returns the response, or null if the node will give it to {@code later}. */
    @Nullable
    Message handle(NodeImpl node, ByteString encoded, RpcRequestClosure later) throws IOException {
        ByteString bytes = encoded.substring(1);
        switch (this) {
            case APPEND -> {
                var request = AppendEntriesRequest.parseFrom(bytes);
                checkGroup(node, request.getGroupId());
                return node.handleAppendEntriesRequest(request, later);
            }
            case VOTE -> {
                var request = RequestVoteRequest.parseFrom(bytes);
                checkGroup(node, request.getGroupId());
                return request.getPreVote()
                        ? node.handlePreVoteRequest(request)
                        : node.handleRequestVoteRequest(request);
            }
            case INSTALL_SNAPSHOT -> {
                var request = InstallSnapshotRequest.parseFrom(bytes);
                checkGroup(node, request.getGroupId());
                return node.handleInstallSnapshot(request, later);
            }
            case TIMEOUT_NOW -> {
                var request = TimeoutNowRequest.parseFrom(bytes);
                checkGroup(node, request.getGroupId());
                return node.handleTimeoutNowRequest(request, later);
            }
        }
        throw new AssertionError(this);
    }

    /** The transport parts from a node of another cluster only once it has heard that node's id. */
    private static void checkGroup(NodeImpl node, String group) throws IOException {
        if (!group.equals(node.getGroupId())) throw new IOException("this node belongs to another cluster");
    }
}
