package dev.muster.zookeeper.port;

import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.JuteInput;
import dev.muster.zookeeper.wire.JuteOutput;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import org.apache.jute.Record;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.ConnectResponse;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;

/** Sends and reads single frames, for what the real client hides or never does. */
final class RawClient implements AutoCloseable {
    record Reply(int xid, long zxid, int code, JuteInput body) {}

    final Socket socket;
    ConnectResponse granted;
    private final DataInputStream in;
    private final ByteBuf unsent = Unpooled.buffer();

    RawClient(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(60_000);
        in = new DataInputStream(new java.io.BufferedInputStream(socket.getInputStream()));
    }

    ConnectResponse connect(long lastZxid, int timeoutMs, long session, byte[] password) throws IOException {
        new JuteOutput(unsent).frame(Body.of(new ConnectRequest(0, lastZxid, timeoutMs, session, password, false)));
        granted = frame().read(new ConnectResponse());
        return granted;
    }

    /** It leaves with the next read or flush. */
    RawClient send(int xid, int op, Body body) throws IOException {
        new JuteOutput(unsent).frame(out -> body.writeTo(out.write(new RequestHeader(xid, op))));
        return this;
    }

    RawClient send(int xid, int op, Record request) throws IOException {
        return send(xid, op, Body.of(request));
    }

    void flush() throws IOException {
        unsent.readBytes(socket.getOutputStream(), unsent.readableBytes()).clear();
    }

    JuteInput frame() throws IOException {
        flush();
        return new JuteInput(ByteBuffer.wrap(in.readNBytes(in.readInt())));
    }

    Reply reply() throws IOException {
        JuteInput frame = frame();
        ReplyHeader header = frame.read(new ReplyHeader());
        return new Reply(header.getXid(), header.getZxid(), header.getErr(), frame);
    }

    /** Waits for the next byte or for the end. */
    boolean isClosedByServer() throws IOException {
        flush();
        return in.read() < 0;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
