package dev.muster.zookeeper.port;

import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.JuteOutput;
import java.io.IOException;

/** The whole frame of a reply. Its body may keep what the request said, such as a path. */
record Answer(int xid, long zxid, Code code, Body body, int requestBytes) implements Body {
    @Override
    public void writeTo(JuteOutput out) throws IOException {
        int start = out.beginFrame();
        out.writeInt(xid, "xid");
        out.writeLong(zxid, "zxid");
        out.writeInt(code.number(), "err");
        body.writeTo(out);
        out.endFrame(start);
    }

    @Override
    public int weight() {
        return body.weight() + requestBytes;
    }
}
