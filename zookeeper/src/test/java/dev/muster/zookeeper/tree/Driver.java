package dev.muster.zookeeper.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import dev.muster.consensus.Stamp;
import dev.muster.zookeeper.acl.Caller;
import dev.muster.zookeeper.format.Stored.Command;
import dev.muster.zookeeper.format.Stored.Connect;
import dev.muster.zookeeper.format.Stored.Write;
import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.JuteOutput;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.proto.CreateRequest;

/** Feeds a machine the commands that connections would propose. A session's first holder has the session's number. */
public final class Driver {
    static final ByteString PASSWORD = ByteString.copyFromUtf8("password");

    public final TreeMachine machine = new TreeMachine();
    public long timeMs = 1000;
    long quotaBytes = Long.MAX_VALUE;
    Caller caller = Caller.NOBODY;

    public Step apply(Command.Builder command) {
        try {
            return machine.apply(command.build().toByteString(), new Stamp(1, timeMs));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Connect.Builder connect() {
        return Connect.newBuilder().setPassword(PASSWORD).setTimeoutMs(4000).setMaxSessions(5);
    }

    public Step open(long session) {
        return apply(Command.newBuilder().setSession(session).setHolder(session).setOpen(connect()));
    }

    public Step resume(long session, long holder) {
        return apply(Command.newBuilder().setSession(session).setHolder(holder).setResume(connect()));
    }

    Step write(long session, long holder, long number, int op, Body request) {
        return apply(Command.newBuilder()
                .setSession(session)
                .setHolder(holder)
                .setWrite(Write.newBuilder()
                        .setNumber(number)
                        .setOp(op)
                        .setRequest(ByteString.copyFrom(bytes(request)))
                        .setCaller(caller.encoded())
                        .setQuotaBytes(quotaBytes)
                        .setEnforceQuota(true)));
    }

    /** As the session's holder, in its turn. */
    public Step write(long session, int op, Body request) {
        Session known = machine.tree().sessions().get(session);
        return write(session, known.holder(), known.writes(), op, request);
    }

    public static Body create(String path, String data, int flags) {
        return Body.of(new CreateRequest(path, data.getBytes(UTF_8), ZooDefs.Ids.OPEN_ACL_UNSAFE, flags));
    }

    static byte[] bytes(Body body) {
        ByteBuf buffer = Unpooled.buffer();
        try {
            body.writeTo(new JuteOutput(buffer));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ByteBufUtil.getBytes(buffer);
    }

    public Znode find(String path) {
        return machine.tree().root().find(path);
    }

    byte[] image() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        machine.capture().writeTo(out);
        return out.toByteArray();
    }

    Driver restored() throws IOException {
        Driver copy = new Driver();
        copy.machine.restore(new ByteArrayInputStream(image()));
        return copy;
    }
}
