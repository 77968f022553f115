package dev.muster.zookeeper.port;

import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.JuteOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A body whose length is known before it is encoded, so that a long one can leave a part at a time. */
record Parts(List<Body> all, long bytes) implements Body {
    /** About what a part should come to. It is more than a small write, so that a part waits if slow clients have all the room. */
    static final int PART_BYTES = 96 << 10;

    /** A body of one part. */
    static Parts of(Body body, long bytes) {
        return new Parts(List.of(body), bytes);
    }

    /** Of what is too long for a reply, only the length is kept. */
    static Parts joining(List<Parts> pieces) {
        long bytes = 0;
        List<Body> all = new ArrayList<>();
        for (Parts piece : pieces) {
            bytes += piece.bytes;
            all.addAll(piece.all);
        }
        return new Parts(bytes > Outbox.MAX_REPLY_BYTES ? List.of() : all, bytes);
    }

    boolean isLong() {
        return bytes > 2 * PART_BYTES;
    }

    @Override
    public void writeTo(JuteOutput out) throws IOException {
        for (Body part : all) part.writeTo(out);
    }

    @Override
    public int weight() {
        return all.size() * Body.super.weight();
    }
}
