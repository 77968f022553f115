package dev.muster.zookeeper.wire;

import java.io.IOException;
import org.apache.jute.Record;

/** What follows a header. It holds only what never changes, so it can be encoded later and on another thread. */
public interface Body {
    Body NONE = out -> {};

    void writeTo(JuteOutput out) throws IOException;

    /** About how much memory it holds while it waits to be encoded, besides what the tree holds anyway. */
    default int weight() {
        return 256;
    }

    /** What is encoded already. */
    @SuppressWarnings("ArrayRecordComponent") // only carried, never compared
    record Raw(byte[] bytes) implements Body {
        @Override
        public void writeTo(JuteOutput out) {
            out.raw(bytes);
        }

        @Override
        public int weight() {
            return 40 + bytes.length;
        }
    }

    static Body of(Record record) {
        return out -> out.write(record);
    }
}
