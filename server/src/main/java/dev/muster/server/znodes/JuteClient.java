package dev.muster.server.znodes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.cluster.PeerSecret;
import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.JuteInput;
import dev.muster.zookeeper.wire.JuteOutput;
import dev.muster.zookeeper.wire.Load;
import dev.muster.zookeeper.wire.Op;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.zookeeper.proto.AuthPacket;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.ConnectResponse;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;
import org.jspecify.annotations.Nullable;

/** A session with one server of ZooKeeper's protocol. It sets no watch and never reconnects. One thread; it blocks. */
public final class JuteClient implements Closeable {
    private static final int DEFAULT_PORT = 2181;
    private static final int CONNECT_MS = 5000;
    private static final int TIMEOUT_MS = 40_000;
    private static final int AUTH_XID = -4;
    /** Room for a list of millions of children, and less than any text reads as. */
    private static final int MAX_REPLY_BYTES = 1 << 28;

    private final String address;
    private final Socket socket;
    private final DataInputStream in;
    private final ConnectResponse session = new ConnectResponse();
    private final ByteBuf unsent = Unpooled.buffer();
    private @Nullable String user;
    private int xid;
    private long zxid;

    /** Only a reply with no error has a body. */
    record Reply(int error, JuteInput body) {
        boolean is(Code code) {
            return error == code.number();
        }
    }

    private JuteClient(String address, Socket socket) throws IOException {
        this.address = address;
        this.socket = socket;
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    /** Opens a session on the first that answers of {@code host[:port]}, split by commas. */
    public static JuteClient open(String hosts) throws IOException {
        List<String> failures = new ArrayList<>();
        for (String host : hosts.split(",", -1)) {
            if (host.isBlank()) continue;
            try {
                return connect(host.strip(), 0, new byte[16]);
            } catch (IOException e) {
                failures.add(e.getMessage());
            }
        }
        throw new IOException(failures.isEmpty() ? "'" + hosts + "' names no server" : String.join("; ", failures));
    }

    private static JuteClient connect(String address, long sessionId, byte[] password) throws IOException {
        Matcher parts =
                Pattern.compile("(\\[[^]]+]|[^:@/\\s]+)(?::(\\d{1,5}))?").matcher(address);
        int port = !parts.matches() ? 0 : parts.group(2) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(2));
        if (port < 1 || port > 65_535) throw new IOException("'" + address + "' is not HOST:PORT");
        var socket = new Socket();
        try {
            socket.connect(new InetSocketAddress(parts.group(1), port), CONNECT_MS);
            socket.setSoTimeout(TIMEOUT_MS);
            socket.setTcpNoDelay(true);
            var client = new JuteClient(address, socket);
            new JuteOutput(client.unsent)
                    .frame(Body.of(new ConnectRequest(0, 0, TIMEOUT_MS, sessionId, password, false)));
            JuteInput answer = client.nextFrame();
            answer.readInt("protocolVersion");
            answer.readInt("timeOut");
            client.session.setSessionId(answer.readLong("sessionId"));
            client.session.setPasswd(answer.readBuffer("passwd"));
            return client;
        } catch (IOException e) {
            socket.close();
            String hint =
                    e instanceof EOFException ? "; does it have a leader, and is this its plain client port?" : "";
            throw new IOException("no session with " + address + ": " + reason(e) + hint, e);
        }
    }

    private static String reason(IOException failure) {
        if (failure instanceof EOFException) return "it hung up";
        return failure instanceof UnknownHostException ? "unknown host" : String.valueOf(failure.getMessage());
    }

    public void logIn(String user, String password) throws IOException {
        if (!auth("digest", (user + ":" + password).getBytes(UTF_8)))
            throw new IOException(address + " takes no digest login");
        this.user = user;
    }

    /** What to do when the server keeps something from this client. A digest login succeeds with any password. */
    String remedy() {
        return user == null
                ? "log in as its super user with --from-user"
                : "either the password of " + user + " is wrong, or that is not its super user";
    }

    /** Becomes a super user of Muster. */
    public void prove(PeerSecret secret) throws IOException {
        if (!auth(Load.SCHEME, Load.proof(secret, session.getPasswd())))
            throw new IOException(address + " is no Muster node, or has another peer secret");
    }

    /** Whether this server knows the other's session. If so, that session is of no more use. */
    boolean isInClusterOf(JuteClient other) throws IOException {
        try (JuteClient resumed = connect(address, other.session.getSessionId(), other.session.getPasswd())) {
            return resumed.session.getSessionId() != 0;
        }
    }

    private boolean auth(String scheme, byte[] proof) throws IOException {
        frame(AUTH_XID, Op.AUTH, Body.of(new AuthPacket(0, scheme, proof)));
        return receive().is(Code.OK);
    }

    /** Nothing leaves before the next {@link #receive}. */
    void send(int op, Body body) throws IOException {
        frame(++xid, op, body);
    }

    private void frame(int id, int op, Body body) throws IOException {
        new JuteOutput(unsent).frame(out -> body.writeTo(out.write(new RequestHeader(id, op))));
    }

    /** The reply to the oldest request that has had none. */
    Reply receive() throws IOException {
        try {
            JuteInput frame = nextFrame();
            ReplyHeader header = frame.read(new ReplyHeader());
            zxid = Math.max(zxid, header.getZxid());
            return new Reply(header.getErr(), frame);
        } catch (IOException e) {
            throw new IOException("lost " + address + ": " + reason(e), e);
        }
    }

    private JuteInput nextFrame() throws IOException {
        unsent.readBytes(socket.getOutputStream(), unsent.readableBytes()).clear();
        int length = in.readInt();
        if (length < 0 || length > MAX_REPLY_BYTES) throw new IOException("it does not speak ZooKeeper's protocol");
        byte[] frame = new byte[length];
        in.readFully(frame);
        return new JuteInput(ByteBuffer.wrap(frame));
    }

    /** The latest that a reply has shown. */
    long zxid() {
        return zxid;
    }

    @Override
    public String toString() {
        return address;
    }

    @Override
    public void close() throws IOException {
        try (socket) {
            send(Op.CLOSE_SESSION, Body.NONE);
            receive();
        } catch (IOException gone) {
            // The session owns nothing, and will expire.
        }
    }
}
