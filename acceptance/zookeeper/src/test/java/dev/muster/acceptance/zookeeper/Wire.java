package dev.muster.acceptance.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Await;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.ConnectResponse;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.proto.SyncRequest;
import org.apache.zookeeper.proto.WatcherEvent;

/** One connection, with no client in between to check, retry or hide anything. One thread. */
final class Wire implements Closeable {
    private static final int EVENT_XID = -1;

    private final Socket socket;
    private final DataInputStream in;
    private final ConnectResponse session = new ConnectResponse();
    private final List<String> events = new ArrayList<>();
    private int xid;
    private long zxid;

    /** A reply, with its records if it is no error. */
    record Reply(ReplyHeader header, List<Record> body) {}

    static Wire open(String address, int timeoutMs) throws IOException {
        return new Wire(address, new ConnectRequest(0, 0, timeoutMs, 0, new byte[16], false));
    }

    Wire(String address, ConnectRequest hello) throws IOException {
        socket = Servers.dial(address);
        socket.setSoTimeout((int) Await.PATIENCE.toMillis());
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        socket.getOutputStream().write(frame(hello, List.of()));
        session.deserialize(BinaryInputArchive.getArchive(nextFrame()), "");
    }

    /** Asks for this session on a new connection. */
    Wire resume(String address) throws IOException {
        return resume(address, session.getTimeOut());
    }

    Wire resume(String address, int timeoutMs) throws IOException {
        return new Wire(address, new ConnectRequest(0, zxid, timeoutMs, sessionId(), session.getPasswd(), false));
    }

    /** Zero if the server has answered "expired". */
    long sessionId() {
        return session.getSessionId();
    }

    Reply call(Request request) throws IOException {
        return call(List.of(request)).get(0);
    }

    /** Sends all at once. Fails if a reply is out of order, or shows a change before its event. */
    List<Reply> call(List<Request> requests) throws IOException {
        var frames = new ByteArrayOutputStream();
        int next = xid + 1;
        for (Request request : requests) frames.write(frame(new RequestHeader(++xid, request.op()), request.body()));
        frames.writeTo(socket.getOutputStream());
        List<Reply> replies = new ArrayList<>();
        while (replies.size() < requests.size()) {
            ByteArrayInputStream frame = nextFrame();
            var archive = BinaryInputArchive.getArchive(frame);
            ReplyHeader header = Replies.read(new ReplyHeader(), archive);
            if (header.getXid() == EVENT_XID) {
                WatcherEvent event = Replies.read(new WatcherEvent(), archive);
                // Events that are made up for after a reconnection have no zxid.
                if (header.getZxid() >= 0)
                    assertThat(header.getZxid()).as("%s", event).isGreaterThan(zxid);
                events.add(
                        "%s %s at %d".formatted(EventType.fromInt(event.getType()), event.getPath(), header.getZxid()));
                continue;
            }
            Request request = requests.get(replies.size());
            assertThat(header.getXid()).as("%s", request).isEqualTo(next++);
            zxid = Math.max(zxid, header.getZxid());
            replies.add(new Reply(header, header.getErr() == 0 ? Replies.body(request.op(), archive) : List.of()));
            assertThat(frame.available())
                    .as("bytes after the reply to %s", request)
                    .isZero();
        }
        return replies;
    }

    /** The events since the last call, up to the server's present. */
    List<String> takeEvents() throws IOException {
        call(Request.of(OpCode.sync, new SyncRequest("/")));
        List<String> taken = List.copyOf(events);
        events.clear();
        return taken;
    }

    /** Hangs up, and leaves the session open. */
    @Override
    public void close() throws IOException {
        socket.close();
    }

    private ByteArrayInputStream nextFrame() throws IOException {
        byte[] frame = new byte[in.readInt()];
        in.readFully(frame);
        return new ByteArrayInputStream(frame);
    }

    private static byte[] frame(Record header, List<Record> body) throws IOException {
        var bytes = new ByteArrayOutputStream();
        var archive = BinaryOutputArchive.getArchive(bytes);
        archive.writeInt(0, "length");
        header.serialize(archive, "");
        for (Record record : body) record.serialize(archive, "");
        return ByteBuffer.wrap(bytes.toByteArray())
                .putInt(bytes.size() - Integer.BYTES)
                .array();
    }
}
