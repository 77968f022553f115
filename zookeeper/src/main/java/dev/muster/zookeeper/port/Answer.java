package dev.muster.zookeeper.port;

import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.JuteOutput;
import java.io.IOException;
import java.util.List;

/** The frame of a reply, less its {@link #rest}. Its body may keep what the request said, such as a path. */
record Answer(int xid, long zxid, Code code, Body body, int requestBytes) implements Body {
    @Override
    public void writeTo(JuteOutput out) throws IOException {
        int start = out.beginFrame();
        out.writeInt(xid, "xid");
        out.writeLong(zxid, "zxid");
        out.writeInt(code.number(), "err");
        if (body instanceof Parts parts && parts.isLong()) {
            if (parts.bytes() > Outbox.MAX_REPLY_BYTES) throw new IOException("the reply is too long");
            out.endFrame(start, (int) parts.bytes());
        } else {
            body.writeTo(out);
            out.endFrame(start);
        }
    }

    /** What must be sent next, to complete the frame. */
    List<Body> rest() {
        return body instanceof Parts parts && parts.isLong() ? parts.all() : List.of();
    }

    @Override
    public int weight() {
        return (rest().isEmpty() ? body : Body.NONE).weight() + requestBytes;
    }
}
