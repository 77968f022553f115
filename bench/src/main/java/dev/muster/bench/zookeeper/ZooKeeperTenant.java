package dev.muster.bench.zookeeper;

import dev.muster.bench.measure.Values;
import dev.muster.bench.servers.Await;

/** A session on one port that rewrites a znode. */
public final class ZooKeeperTenant implements AutoCloseable {
    private final Sessions sessions = new Sessions();
    private final Session session;
    private final byte[] write;

    public ZooKeeperTenant(int port) {
        session = sessions.open(port);
        write = Requests.setData(Sessions.newParent(session), Values.of(0));
    }

    /** Blocks, and throws unless the write is acknowledged. */
    public boolean setData() {
        return Await.result(session.call(write, stat -> true));
    }

    @Override
    public void close() {
        sessions.close();
    }
}
