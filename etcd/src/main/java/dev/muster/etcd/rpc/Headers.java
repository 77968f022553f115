package dev.muster.etcd.rpc;

import dev.muster.cluster.ClusterId;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.LogStatus;
import dev.muster.etcd.api.ResponseHeader;
import java.util.concurrent.atomic.AtomicLong;

/** Makes the header of responses. Any thread. */
public final class Headers {
    private final LogNode log;
    private final AtomicLong changes = new AtomicLong();
    private volatile Known known = new Known(-1, ResponseHeader.getDefaultInstance(), false);

    private record Known(long changes, ResponseHeader header, boolean hasLeader) {}

    public Headers(LogNode log) {
        this.log = log;
        log.onLeadershipChange(changes::incrementAndGet);
    }

    public ResponseHeader at(long revision) {
        ResponseHeader node = current().header;
        return ResponseHeader.newBuilder()
                .setClusterId(node.getClusterId())
                .setMemberId(node.getMemberId())
                .setRaftTerm(node.getRaftTerm())
                .setRevision(revision)
                .build();
    }

    public boolean hasLeader() {
        return current().hasLeader;
    }

    private Known current() {
        long seen = changes.get();
        Known now = known;
        if (now.changes == seen && now.hasLeader) return now;
        LogStatus status = log.status();
        ClusterId cluster = status.clusterId();
        now = new Known(
                seen,
                ResponseHeader.newBuilder()
                        .setClusterId(
                                cluster != null
                                        ? cluster.value()
                                        : status.self().value())
                        .setMemberId(status.self().value())
                        .setRaftTerm(status.epoch())
                        .build(),
                log.leadership().leader() != null);
        known = now;
        return now;
    }
}
