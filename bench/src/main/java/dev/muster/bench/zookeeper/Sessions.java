package dev.muster.bench.zookeeper;

import dev.muster.bench.servers.Await;
import io.netty.buffer.ByteBuf;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.zookeeper.ZooDefs.OpCode;

/** The sessions of one load, all on one event loop. One thread at a time, and not the loop's. */
final class Sessions implements AutoCloseable {
    private static final int CHILDREN_PER_MULTI = 100;

    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final List<Session> opened = new ArrayList<>();

    Session open(int port, Consumer<ByteBuf> events) {
        var session = new Session(loop, port, events);
        opened.add(session);
        return session;
    }

    /** It is not open yet, but takes calls. */
    Session open(int port) {
        return open(port, event -> {});
    }

    void onLoop(Runnable task) {
        loop.execute(task);
    }

    static void perform(Session session, byte[] request) {
        Await.result(session.call(request, body -> true));
    }

    /** Makes a znode that no round has used. */
    static String newParent(Session session) {
        String path = "/bench-" + Long.toHexString(System.nanoTime());
        perform(session, Requests.create(path, new byte[0]));
        return path;
    }

    static void fill(Session session, String parent, int children) {
        IntStream.iterate(0, from -> from < children, from -> from + CHILDREN_PER_MULTI)
                .mapToObj(from -> Requests.createChildren(parent, from, Math.min(children, from + CHILDREN_PER_MULTI)))
                // A multi that has failed gives each of its steps the type -1.
                .map(multi -> session.call(multi, body -> body.readInt() == OpCode.create))
                .toList()
                .forEach(Await::result);
    }

    /** Ends the sessions, which would otherwise expire during a later round. */
    @Override
    public void close() {
        try {
            opened.stream()
                    .map(session -> session.call(Requests.bare(OpCode.closeSession), body -> true))
                    .toList()
                    .forEach(closed -> Await.result(closed.exceptionally(lost -> false)));
        } finally {
            loop.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
        }
    }
}
