package dev.muster.nacos.wire;

import java.util.concurrent.atomic.LongAdder;

/** The pushes to gRPC clients since the node started. A push is sent once, and repeated until it is acknowledged. */
public record PushCounts(LongAdder sent, LongAdder repeated, LongAdder acknowledged) {
    public PushCounts() {
        this(new LongAdder(), new LongAdder(), new LongAdder());
    }
}
