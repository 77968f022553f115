package dev.muster.zookeeper.wire;

import java.io.IOException;
import org.apache.jute.Record;

/** What follows a header. It holds only what never changes, so it can be encoded later and on another thread. */
public interface Body {
    Body NONE = out -> {};

    void writeTo(JuteOutput out) throws IOException;

    static Body of(Record record) {
        return out -> out.write(record);
    }
}
