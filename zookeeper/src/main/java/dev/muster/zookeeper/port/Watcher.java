package dev.muster.zookeeper.port;

import dev.muster.zookeeper.acl.Acl;
import dev.muster.zookeeper.acl.Caller;
import dev.muster.zookeeper.tree.Change;
import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.JuteOutput;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.WatcherEvent;
import org.jspecify.annotations.Nullable;

/** A connection as its watches see it. */
final class Watcher {
    private static final int EVENT_XID = -1;
    private static final int CONNECTED = 3;

    final long session;
    /** The kinds of watch that it has on each path, as bits. */
    final Map<String, Integer> kinds = new HashMap<>();
    /** What its watches have taken of their budget. */
    long bytes;

    private final Connection connection;
    private final Login login;
    private final Meter loopMeter;
    private @Nullable Event last;

    // The ACL of the last event, and whom it was asked about. The changes of one step mostly have the same.
    // An ACL itself remembers one caller only, which serves a multi but not watchers that take turns at each change.
    private @Nullable Acl judged;
    private @Nullable Caller judgedFor;
    private boolean readable;

    /** Encoded once, when the first watcher is told. */
    static final class Event {
        private final Change change;
        private final long zxid;
        private @Nullable Body frame;

        Event(Change change, long zxid) {
            this.change = change;
            this.zxid = zxid;
        }

        private Body frame() {
            if (frame == null) {
                ByteBuf buffer = Unpooled.buffer(32 + change.path().length());
                try {
                    new JuteOutput(buffer)
                            .frame(out -> out.write(new ReplyHeader(EVENT_XID, zxid, 0))
                                    .write(new WatcherEvent(change.type().number(), CONNECTED, change.path())));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                frame = new Body.Raw(ByteBufUtil.getBytes(buffer));
            }
            return frame;
        }
    }

    Watcher(long session, Connection connection, Login login, Meter loopMeter) {
        this.session = session;
        this.connection = connection;
        this.login = login;
        this.loopMeter = loopMeter;
    }

    /** Once for each event, however many of its watches that matches. */
    void tell(Event event) {
        if (event == last || connection.isClosed()) return;
        last = event;
        if (!mayRead(event.change.acl())) return;
        loopMeter.sent();
        connection.meter.sent();
        connection.outbox.send(event.frame());
        connection.serveSoon();
    }

    private boolean mayRead(Acl acl) {
        Caller caller = login.caller();
        if (!acl.equals(judged) || !caller.equals(judgedFor)) {
            judged = acl;
            judgedFor = caller;
            readable = acl.allows(caller, Acl.READ);
        }
        return readable;
    }
}
