package dev.muster.consensus.raft;

import static java.util.Objects.requireNonNull;

import com.alipay.sofa.jraft.ReplicatorGroup;
import com.alipay.sofa.jraft.option.NodeOptions;
import com.alipay.sofa.jraft.option.RpcOptions;
import com.alipay.sofa.jraft.rpc.InvokeCallback;
import com.alipay.sofa.jraft.rpc.InvokeContext;
import com.alipay.sofa.jraft.rpc.RpcClient;
import com.alipay.sofa.jraft.util.Endpoint;
import com.google.protobuf.Message;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** JRaft's way out to other nodes. Connections are the transport's business, so they always seem to be there. */
final class RaftClient implements RpcClient {
    private volatile @Nullable RaftPeers peers;

    /** JRaft makes its client through a factory of the whole JVM, and hands it nothing of ours but its options. */
    static final class Options extends NodeOptions {
        private final RaftPeers peers;

        Options(RaftPeers peers) {
            this.peers = peers;
        }
    }

    @Override
    public boolean init(RpcOptions options) {
        peers = ((Options) options).peers;
        return true;
    }

    @Override
    public void shutdown() {}

    @Override
    public boolean checkConnection(Endpoint endpoint) {
        return true;
    }

    @Override
    public boolean checkConnection(Endpoint endpoint, boolean createIfAbsent) {
        return true;
    }

    @Override
    public void closeConnection(Endpoint endpoint) {}

    @Override
    public void registerConnectEventListener(ReplicatorGroup group) {}

    @Override
    public Object invokeSync(Endpoint endpoint, Object request, InvokeContext context, long timeoutMs) {
        throw new UnsupportedOperationException("JRaft only waits for pings, and checkConnection spares it those");
    }

    @Override
    public void invokeAsync(
            Endpoint endpoint, Object request, InvokeContext context, InvokeCallback callback, long timeoutMs) {
        requireNonNull(peers).call(endpoint.getIp(), (Message) request, Duration.ofMillis(timeoutMs), callback);
    }
}
