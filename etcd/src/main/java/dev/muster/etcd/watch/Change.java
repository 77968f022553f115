package dev.muster.etcd.watch;

import com.google.protobuf.ByteString;
import dev.muster.etcd.api.Event;
import dev.muster.etcd.api.ResponseHeader;
import dev.muster.etcd.api.WatchResponse;
import dev.muster.etcd.store.History;
import dev.muster.etcd.store.Version;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** One change of the history, encoded once for all the watchers of an event loop that are sent it together. Any thread: at worst two encode it. */
public final class Change {
    private final Version after;
    private final @Nullable Version before;
    private @Nullable ByteString head;
    private @Nullable ByteString plain;
    private @Nullable ByteString withPrevious;

    Change(History history, long position) {
        after = history.after(position);
        Version replaced = history.before(position);
        before = Version.exists(replaced) ? replaced : null;
    }

    public Version after() {
        return after;
    }

    public long revision() {
        return after.modRevision();
    }

    /** No less than it takes in a response. */
    public long bytes(boolean previous) {
        return after.bytes() + (previous && before != null ? before.bytes() : 0);
    }

    /** A response that holds only the header of this revision. */
    public ByteString head(LongFunction<ResponseHeader> headers) {
        if (head == null)
            head = WatchResponse.newBuilder()
                    .setHeader(headers.apply(revision()))
                    .build()
                    .toByteString();
        return head;
    }

    /** A response that holds only this event. Protobuf messages merge by concatenation. */
    public ByteString encoded(boolean previous) {
        if (previous && before != null) {
            if (withPrevious == null) withPrevious = encode(event().setPrevKv(before.toKeyValue(true)));
            return withPrevious;
        }
        if (plain == null) plain = encode(event());
        return plain;
    }

    private Event.Builder event() {
        return Event.newBuilder()
                .setType(after.isDeletion() ? Event.EventType.DELETE : Event.EventType.PUT)
                .setKv(after.toKeyValue(true));
    }

    private static ByteString encode(Event.Builder event) {
        return WatchResponse.newBuilder().addEvents(event).build().toByteString();
    }
}
