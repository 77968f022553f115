package dev.muster.zookeeper.port;

import com.google.protobuf.ByteString;
import dev.muster.zookeeper.format.Stored.Command;
import dev.muster.zookeeper.format.Stored.Connect;
import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.JuteInput;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * A connection's first frame, and the answer to it. Both a new and a resumed session go through the log, which leaves this node
 * current. So the last zxid that the client has seen needs no check: if it is still ahead, it comes from another cluster, the
 * session is unknown here, and the client is told "expired" where ZooKeeper would turn it away for ever.
 */
final class Greeting {
    private static final int PASSWORD_BYTES = 16;
    private static final int MAX_SESSIONS = 250_000;

    /** Names this connection in the log. */
    final long holder;

    final long session;
    final int timeoutMs;
    final byte[] password;
    final boolean resumes;
    /** Clients before ZooKeeper 3.4 neither send nor expect the last byte. */
    private final boolean hasReadOnly;

    Greeting(byte[] frame, Shared shared) throws IOException {
        JuteInput in = new JuteInput(ByteBuffer.wrap(frame));
        in.readInt("protocolVersion");
        in.readLong("lastZxidSeen");
        PortOptions.Timeouts bounds = shared.options.timeouts();
        timeoutMs = Math.max(bounds.minMs(), Math.min(bounds.maxMs(), in.readInt("timeOut")));
        long asked = in.readLong("sessionId");
        byte[] given = in.readBuffer("passwd");
        hasReadOnly = in.hasMore();
        resumes = asked != 0;
        holder = shared.random.nextLong(1, Long.MAX_VALUE);
        session = resumes ? asked : holder;
        password = resumes && given != null && given.length == PASSWORD_BYTES ? given : new byte[PASSWORD_BYTES];
        if (!resumes) shared.random.nextBytes(password);
    }

    Command command() {
        Command.Builder command = Command.newBuilder().setSession(session).setHolder(holder);
        Connect.Builder connect =
                Connect.newBuilder().setPassword(ByteString.copyFrom(password)).setTimeoutMs(timeoutMs);
        return (resumes ? command.setResume(connect) : command.setOpen(connect.setMaxSessions(MAX_SESSIONS))).build();
    }

    /** Ends the session, unless another connection has resumed it. */
    Command withdrawal() {
        return Command.newBuilder()
                .setSession(session)
                .setHolder(holder)
                .setExpire(true)
                .build();
    }

    /** The whole frame. If it is not granted, the session has expired. */
    Body answer(boolean granted) {
        return out -> {
            int start = out.beginFrame();
            out.writeInt(0, "protocolVersion");
            out.writeInt(granted ? timeoutMs : 0, "timeOut");
            out.writeLong(granted ? session : 0, "sessionId");
            out.writeBuffer(granted ? password : new byte[PASSWORD_BYTES], "passwd");
            if (hasReadOnly) out.writeBool(false, "readOnly");
            out.endFrame(start);
        };
    }
}
