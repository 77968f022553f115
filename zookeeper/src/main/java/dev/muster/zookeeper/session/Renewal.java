package dev.muster.zookeeper.session;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.muster.consensus.CoordinationLog;
import dev.muster.consensus.Outcome;
import dev.muster.zookeeper.format.Stored.Touched;
import dev.muster.zookeeper.format.Stored.Touches;
import dev.muster.zookeeper.tree.TreeMachine;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Executor;

/** Tells the leader, in one message, of the clients that an event loop has heard from. */
public record Renewal(CoordinationLog log, TreeMachine machine, Executor loop) {
    /** On the loop. A touch that is lost is sent again at the next call. */
    public void renew(Collection<Lease> leases, long nowNanos) {
        List<Lease> touched =
                leases.stream().filter(lease -> lease.needsTouch(nowNanos)).toList();
        if (touched.isEmpty()) return;
        Touches.Builder touches = Touches.newBuilder();
        for (Lease lease : touched) touches.addSessions(lease.session());
        var unused = log.askLeader(machine, touches.build().toByteString())
                // A deposed leader may have answered, and a node that cannot catch up is of no use to its clients
                // either.
                .thenCompose(answer ->
                        log.catchUp().thenApply(outcome -> outcome instanceof Outcome.Applied && isCurrent(answer)))
                .thenAccept(confirmed -> {
                    if (confirmed) loop.execute(() -> touched.forEach(lease -> lease.confirmed(nowNanos)));
                });
    }

    private boolean isCurrent(ByteString answer) {
        try {
            return Touched.parseFrom(answer).getEpoch() == log.leadership().epoch();
        } catch (InvalidProtocolBufferException e) {
            return false;
        }
    }
}
