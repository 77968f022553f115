package dev.muster.acceptance.history.etcd;

import static com.google.protobuf.ByteString.copyFromUtf8;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.muster.acceptance.history.Answer;
import dev.muster.acceptance.history.Promise;
import dev.muster.etcd.api.Compare;
import dev.muster.etcd.api.DeleteRangeRequest;
import dev.muster.etcd.api.DeleteRangeResponse;
import dev.muster.etcd.api.PutRequest;
import dev.muster.etcd.api.PutResponse;
import dev.muster.etcd.api.RequestOp;
import dev.muster.etcd.api.TxnRequest;
import dev.muster.etcd.api.TxnResponse;
import io.grpc.StatusRuntimeException;
import java.net.ConnectException;
import java.time.Duration;

/** Sends a {@link Cell}'s commands to one node, once each. Any thread. */
record CellClient(Grpc grpc, String host) {
    private static final Duration PATIENCE = Duration.ofSeconds(8);

    Answer<String> send(String key, Cell.Command command) {
        boolean read = command.kind() == Cell.Kind.GET;
        try {
            return new Answer.Ok<>(
                    call(copyFromUtf8(key), command), read ? Promise.LINEARIZABLE_READ : Promise.WRITE, host);
        } catch (StatusRuntimeException e) {
            // "No leader" is held to its word: such a write must never show.
            boolean refused = e.getCause() instanceof ConnectException
                    || "etcdserver: no leader".equals(e.getStatus().getDescription());
            String reason = e.getStatus().getCode().name();
            return read || refused ? new Answer.Failed<>(reason) : new Answer.Unknown<>(reason);
        }
    }

    private String call(ByteString key, Cell.Command command) {
        PutRequest put = PutRequest.newBuilder()
                .setKey(key)
                .setValue(copyFromUtf8(command.value()))
                .build();
        return switch (command.kind()) {
            case GET -> grpc.get(key, PATIENCE);
            case PUT ->
                outcome(grpc.call("KV/Put", put, PutResponse.getDefaultInstance(), PATIENCE)
                        .hasHeader());
            case SWAP -> {
                TxnRequest swap = TxnRequest.newBuilder()
                        .addCompare(Compare.newBuilder()
                                .setKey(key)
                                .setTarget(Compare.CompareTarget.VALUE)
                                .setValue(copyFromUtf8(command.expected())))
                        .addSuccess(RequestOp.newBuilder().setRequestPut(put))
                        .build();
                yield outcome(grpc.call("KV/Txn", swap, TxnResponse.getDefaultInstance(), PATIENCE)
                        .getSucceeded());
            }
            case DELETE -> {
                Message delete = DeleteRangeRequest.newBuilder().setKey(key).build();
                yield outcome(grpc.call("KV/DeleteRange", delete, DeleteRangeResponse.getDefaultInstance(), PATIENCE)
                                .getDeleted()
                        == 1);
            }
        };
    }

    private static String outcome(boolean changed) {
        return changed ? Cell.DONE : Cell.MISMATCH;
    }
}
