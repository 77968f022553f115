package dev.muster.locks;

import com.google.protobuf.ByteString;
import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import dev.muster.locks.format.Stored;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/** The locks that are held. A lease is over once a command is stamped at or after its end, so no timer is needed. */
public final class LockMachine implements StateMachine<LockMachine.Result> {
    private static final int ID = 13;
    private static final int LOG_FORMAT = 2;
    private static final int IMAGE_FORMAT = 1;

    /** More than a command can add, and few enough not to hold up the log. */
    private static final int SWEPT_PER_COMMAND = 16;

    public enum Result {
        DONE,
        /** The lock was held when it was asked for, or was free when it was released. */
        UNCHANGED,
        FULL
    }

    private record Lease(long untilMs, String key) {}

    private final NavigableSet<Lease> byEnd =
            new TreeSet<>(Comparator.comparingLong(Lease::untilMs).thenComparing(Lease::key));
    private PMap<String, Long> untilMs = TreePMap.empty();

    @Override
    public int id() {
        return ID;
    }

    @Override
    public int format(ByteString command) {
        return LOG_FORMAT;
    }

    @Override
    public Result apply(ByteString encoded, Stamp stamp) throws IOException {
        Stored.Command command = Stored.Command.parseFrom(encoded);
        String key = command.getKey();
        long now = stamp.timeMs();
        for (int i = 0; i < SWEPT_PER_COMMAND && !byEnd.isEmpty() && byEnd.first().untilMs <= now; i++)
            free(byEnd.first().key);

        boolean held = untilMs.getOrDefault(key, now) > now;
        if (!command.hasAcquire()) {
            free(key);
            return held ? Result.DONE : Result.UNCHANGED;
        }
        if (held) return Result.UNCHANGED;
        free(key);
        if (untilMs.size() >= command.getAcquire().getMaxLocks()) return Result.FULL;
        hold(key, now + command.getAcquire().getLeaseMs());
        return Result.DONE;
    }

    @Override
    public Image capture() {
        Map<String, Long> captured = untilMs;
        return out -> {
            out.write(IMAGE_FORMAT);
            for (Map.Entry<String, Long> lock : captured.entrySet()) {
                Stored.Held.newBuilder()
                        .setKey(lock.getKey())
                        .setUntilMs(lock.getValue())
                        .build()
                        .writeDelimitedTo(out);
            }
        };
    }

    @Override
    public void restore(InputStream image) throws IOException {
        int format = image.read();
        if (format != IMAGE_FORMAT)
            throw new IOException("locks have format " + format + "; this Muster reads " + IMAGE_FORMAT);
        untilMs = TreePMap.empty();
        byEnd.clear();
        for (Stored.Held held; (held = Stored.Held.parseDelimitedFrom(image)) != null; )
            hold(held.getKey(), held.getUntilMs());
    }

    private void hold(String key, long endMs) {
        untilMs = untilMs.plus(key, endMs);
        byEnd.add(new Lease(endMs, key));
    }

    private void free(String key) {
        Long endMs = untilMs.get(key);
        if (endMs == null) return;
        untilMs = untilMs.minus(key);
        byEnd.remove(new Lease(endMs, key));
    }
}
