package dev.muster.acceptance.history.etcd;

import com.google.protobuf.Message;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.List;

/** A two-way stream that keeps what it is sent. Until {@link #read} it reads nothing, so the server's window fills. */
public final class Duplex<R> extends ClientCall.Listener<R> {
    private final ClientCall<Message, R> call;
    private final List<R> replies = new ArrayList<>();
    private volatile boolean open = true;

    Duplex(ClientCall<Message, R> call) {
        this.call = call;
        call.start(this, new Metadata());
    }

    public Duplex<R> send(Message request) {
        call.sendMessage(request);
        return this;
    }

    public Duplex<R> read() {
        call.request(Integer.MAX_VALUE);
        return this;
    }

    public synchronized List<R> replies() {
        return List.copyOf(replies);
    }

    public boolean isOpen() {
        return open;
    }

    @Override
    public synchronized void onMessage(R reply) {
        replies.add(reply);
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
        open = false;
    }
}
