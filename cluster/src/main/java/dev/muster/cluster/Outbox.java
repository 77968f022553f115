package dev.muster.cluster;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.ArrayList;
import java.util.List;

/** The frames that wait for one socket. Any thread may add; all that gather in one turn of the loop share a write. */
final class Outbox {
    static final long LIMIT_BYTES = 48L << 20;
    /** What a queued frame costs in memory beyond its bytes, so that empty messages are bounded too. */
    private static final int FRAME_OVERHEAD_BYTES = 96;

    private static final int WRITE_BYTES = 256 << 10;

    private final Channel channel;
    private List<Frame> waiting = new ArrayList<>();
    private long unsentBytes;

    Outbox(Channel channel) {
        this.channel = channel;
    }

    boolean offer(Frame frame) {
        return offer(frame, LIMIT_BYTES);
    }

    /** For the connection's own small frames, which must get through when the limit for messages is reached. */
    boolean offerUrgent(Frame frame) {
        return offer(frame, LIMIT_BYTES + (4 << 20));
    }

    private boolean offer(Frame frame, long limitBytes) {
        boolean first;
        synchronized (this) {
            int cost = frame.size() + FRAME_OVERHEAD_BYTES;
            if (unsentBytes + cost > limitBytes) {
                return false;
            }
            unsentBytes += cost;
            first = waiting.isEmpty();
            waiting.add(frame);
        }
        if (first) {
            channel.eventLoop().execute(this::flush);
        }
        return true;
    }

    /** On the loop. */
    void flush() {
        List<Frame> frames = takeWaiting();
        int start = 0;
        int bytes = 0;
        for (int i = 0; i < frames.size(); i++) {
            bytes += frames.get(i).size();
            if (bytes >= WRITE_BYTES || i == frames.size() - 1) {
                write(frames.subList(start, i + 1), bytes);
                start = i + 1;
                bytes = 0;
            }
        }
        channel.flush();
    }

    private void write(List<Frame> frames, int bytes) {
        ByteBuf buffer = channel.alloc().directBuffer(bytes);
        for (Frame frame : frames) {
            frame.write(buffer);
        }
        long cost = bytes + (long) frames.size() * FRAME_OVERHEAD_BYTES;
        // A failed write closes the channel, which is how the loss is reported.
        var unused = channel.write(buffer).addListener(written -> release(cost));
    }

    private synchronized List<Frame> takeWaiting() {
        List<Frame> frames = waiting;
        waiting = new ArrayList<>();
        return frames;
    }

    private synchronized void release(long bytes) {
        unsentBytes -= bytes;
    }
}
