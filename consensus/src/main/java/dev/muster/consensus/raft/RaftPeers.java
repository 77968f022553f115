package dev.muster.consensus.raft;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.rpc.Connection;
import com.alipay.sofa.jraft.rpc.InvokeCallback;
import com.alipay.sofa.jraft.rpc.RpcContext;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.ErrorResponse;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.muster.consensus.core.Quorum;
import dev.muster.consensus.core.Threads;
import dev.muster.consensus.group.Channel;
import dev.muster.consensus.group.Network;
import dev.muster.consensus.proto.Committed;
import dev.muster.consensus.store.Storage;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Raft's traffic with other nodes. JRaft may sync a vote as it handles a call, so calls leave the event loop first. */
final class RaftPeers {
    private record Notice(String leader, Committed committed) {}

    private final Network network;
    private final Storage storage;
    private final Threads threads;
    private volatile @Nullable NodeImpl serving;
    /** The latest news of a commit, until this node holds the entry that it names. */
    private final AtomicReference<@Nullable Notice> notice = new AtomicReference<>();

    private final AtomicBoolean noticeIsQueued = new AtomicBoolean();

    RaftPeers(Network network, Storage storage, Threads threads) {
        this.network = network;
        this.storage = storage;
        this.threads = threads;
        network.onRequest(Channel.RAFT, (from, request) -> received(request));
        network.onMessage(Channel.COMMITTED, Committed.parser(), (leader, committed) -> {
            notice.set(new Notice(leader, committed));
            if (noticeIsQueued.compareAndSet(false, true)) queueNotice();
        });
    }

    private void queueNotice() {
        try {
            threads.inOrder(() -> {
                noticeIsQueued.set(false);
                takeNotice();
            });
        } catch (RejectedExecutionException full) {
            noticeIsQueued.set(false); // the appends that fill the queue will each look at the notice
        }
    }

    /** Null while there is no engine. */
    void serve(@Nullable NodeImpl node) {
        serving = node;
    }

    /** JRaft holds locks as it calls, and the reply comes on an event loop: the callback can run on neither thread. */
    void call(String to, Message request, Duration timeout, InvokeCallback callback) {
        Rpc rpc = Rpc.of(request);
        var unused = network.request(to, Channel.RAFT, rpc.encode(request), timeout)
                .thenApply(rpc::response)
                .whenCompleteAsync(callback::complete, threads::inOrder);
    }

    private CompletableFuture<ByteString> received(ByteString request) {
        NodeImpl node = serving;
        if (node == null) return Network.failure("the node's log is not running");
        Rpc rpc = Rpc.of(request);
        Reply reply = new Reply();
        Runnable handle = () -> {
            try {
                Message response = rpc.handle(node, request, new RpcRequestClosure(reply));
                if (response != null) reply.sendResponse(response);
            } catch (IOException | RuntimeException e) {
                reply.bytes.completeExceptionally(e);
            }
            if (rpc == Rpc.APPEND) takeNotice();
        };
        if (rpc == Rpc.INSTALL_SNAPSHOT) threads.execute(handle); // it lasts as long as the copy
        else threads.inOrder(handle);
        return reply.bytes;
    }

    /** JRaft tells followers of a commit only with its next message, and a forwarded write would wait for a heartbeat. */
    void announceCommit(long epoch, long index, long term) {
        if (network.isStandalone()) return;
        Committed committed = Committed.newBuilder()
                .setEpoch(epoch)
                .setIndex(index)
                .setTerm(term)
                .build();
        for (String member : Quorum.everyone(storage.members())) {
            if (!member.equals(network.self())) network.send(member, Channel.COMMITTED, committed);
        }
    }

    /** Hands JRaft the heartbeat that the leader could have sent, so that all of Raft's checks apply. */
    private void takeNotice() {
        Notice latest = notice.get();
        NodeImpl node = serving;
        if (latest == null || node == null) return;
        Committed committed = latest.committed();
        AppendEntriesRequest heartbeat = AppendEntriesRequest.newBuilder()
                .setGroupId(node.getGroupId())
                .setServerId(Codec.peer(latest.leader()).toString())
                .setPeerId(node.getServerId().toString())
                .setTerm(committed.getEpoch())
                .setPrevLogIndex(committed.getIndex())
                .setPrevLogTerm(committed.getTerm())
                .setCommittedIndex(committed.getIndex())
                .build();
        Message answer = node.handleAppendEntriesRequest(heartbeat, new RpcRequestClosure(new Reply()));
        boolean early = answer instanceof AppendEntriesResponse response
                && !response.getSuccess()
                && response.getTerm() == committed.getEpoch();
        if (!early) notice.compareAndSet(latest, null);
    }

    private static final class Reply implements RpcContext {
        final CompletableFuture<ByteString> bytes = new CompletableFuture<>();

        @Override
        public void sendResponse(Object response) {
            if (response instanceof ErrorResponse error)
                bytes.completeExceptionally(new IOException(error.getErrorMsg()));
            else bytes.complete(((Message) response).toByteString());
        }

        @Override
        public @Nullable Connection getConnection() {
            return null;
        }

        @Override
        public String getRemoteAddress() {
            return "";
        }
    }
}
