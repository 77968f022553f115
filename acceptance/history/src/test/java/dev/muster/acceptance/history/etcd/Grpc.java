package dev.muster.acceptance.history.etcd;

import static com.google.protobuf.ByteString.copyFromUtf8;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.muster.acceptance.harness.Await;
import dev.muster.etcd.api.Acknowledgement;
import dev.muster.etcd.api.CompactionRequest;
import dev.muster.etcd.api.DeleteRangeRequest;
import dev.muster.etcd.api.DeleteRangeResponse;
import dev.muster.etcd.api.LeaseGrantRequest;
import dev.muster.etcd.api.LeaseResponse;
import dev.muster.etcd.api.PutRequest;
import dev.muster.etcd.api.PutResponse;
import dev.muster.etcd.api.RangeRequest;
import dev.muster.etcd.api.RangeResponse;
import dev.muster.etcd.api.WatchCreateRequest;
import dev.muster.etcd.api.WatchRequest;
import dev.muster.etcd.api.WatchResponse;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ClientCalls;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A connection of grpc-java that sends etcd's messages as they are. A refusal is a {@link StatusRuntimeException}. */
public final class Grpc implements AutoCloseable {
    public static final ByteString ZERO = ByteString.copyFrom(new byte[1]);

    private final ManagedChannel channel;

    public Grpc(String host, int port) {
        channel = NettyChannelBuilder.forAddress(host, port)
                .usePlaintext()
                .maxInboundMessageSize(Integer.MAX_VALUE)
                .build();
    }

    public <R extends Message> R call(String method, Message request, R replyType) {
        return call(method, request, replyType, Await.PATIENCE);
    }

    public <R extends Message> R call(String method, Message request, R replyType, Duration patience) {
        channel.resetConnectBackoff();
        return ClientCalls.blockingUnaryCall(
                channel,
                describe(method, request, replyType, MethodDescriptor.MethodType.UNARY),
                CallOptions.DEFAULT.withDeadlineAfter(patience.toMillis(), TimeUnit.MILLISECONDS),
                request);
    }

    /** Returns the revision. */
    public long put(String key, String value) {
        return put(PutRequest.newBuilder().setKey(copyFromUtf8(key)).setValue(copyFromUtf8(value)));
    }

    public long put(PutRequest.Builder request) {
        return call("KV/Put", request.build(), PutResponse.getDefaultInstance())
                .getHeader()
                .getRevision();
    }

    /** With a new lease of its own. */
    public void putLeased(String key, long seconds) {
        Message request = LeaseGrantRequest.newBuilder().setTTL(seconds).build();
        long lease = call("Lease/LeaseGrant", request, LeaseResponse.getDefaultInstance())
                .getID();
        put(PutRequest.newBuilder()
                .setKey(copyFromUtf8(key))
                .setValue(copyFromUtf8("leased"))
                .setLease(lease));
    }

    /** The empty text if the key is missing. */
    public String get(String key) {
        return get(copyFromUtf8(key), Await.PATIENCE);
    }

    String get(ByteString key, Duration patience) {
        RangeResponse found = call(
                "KV/Range",
                RangeRequest.newBuilder().setKey(key).build(),
                RangeResponse.getDefaultInstance(),
                patience);
        return found.getKvsCount() == 0 ? "" : found.getKvs(0).getValue().toStringUtf8();
    }

    public long delete(String key) {
        Message request =
                DeleteRangeRequest.newBuilder().setKey(copyFromUtf8(key)).build();
        return call("KV/DeleteRange", request, DeleteRangeResponse.getDefaultInstance())
                .getHeader()
                .getRevision();
    }

    public RangeResponse everything() {
        Message request =
                RangeRequest.newBuilder().setKey(ZERO).setRangeEnd(ZERO).build();
        return call("KV/Range", request, RangeResponse.getDefaultInstance());
    }

    public void compact(long revision) {
        Message request = CompactionRequest.newBuilder().setRevision(revision).build();
        call("KV/Compact", request, Acknowledgement.getDefaultInstance());
    }

    public void grant(long id, long seconds) {
        Message request =
                LeaseGrantRequest.newBuilder().setID(id).setTTL(seconds).build();
        call("Lease/LeaseGrant", request, LeaseResponse.getDefaultInstance());
    }

    public Duplex<WatchResponse> watch() {
        return open("Watch/Watch", WatchRequest.getDefaultInstance(), WatchResponse.getDefaultInstance());
    }

    public static WatchRequest watchAllFrom(long revision) {
        return WatchRequest.newBuilder()
                .setCreateRequest(WatchCreateRequest.newBuilder()
                        .setKey(ZERO)
                        .setRangeEnd(ZERO)
                        .setStartRevision(revision))
                .build();
    }

    public <R extends Message> Duplex<R> open(String method, Message requestType, R replyType) {
        channel.resetConnectBackoff();
        return new Duplex<>(channel.newCall(
                describe(method, requestType, replyType, MethodDescriptor.MethodType.BIDI_STREAMING),
                CallOptions.DEFAULT));
    }

    private static <R extends Message> MethodDescriptor<Message, R> describe(
            String method, Message request, R reply, MethodDescriptor.MethodType type) {
        return MethodDescriptor.newBuilder(ProtoUtils.marshaller(request), ProtoUtils.marshaller(reply))
                .setFullMethodName("etcdserverpb." + method)
                .setType(type)
                .build();
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }
}
