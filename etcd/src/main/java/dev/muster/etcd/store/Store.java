package dev.muster.etcd.store;

import com.google.protobuf.ByteString;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.Outcome;
import dev.muster.etcd.format.Stored;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** The machine, the log that feeds it, and this node's quota. Any thread; never blocks. */
public record Store(LogNode log, EtcdMachine machine, LongSupplier quota) {
    public long quotaBytes() {
        return quota.getAsLong();
    }

    public State state() {
        return machine.state();
    }

    public CompletableFuture<Outcome<EtcdMachine.Result>> propose(
            Stored.Command.Builder command, Stored.Caller caller) {
        if (caller.getSerializedSize() > 0) command.setCaller(caller);
        return log.propose(machine, command.setQuotaBytes(quotaBytes()).build().toByteString());
    }

    /** As the node itself. Unless the epoch is zero, the command is void in any other. */
    public CompletableFuture<Outcome<EtcdMachine.Result>> proposeOwn(Stored.Command.Builder command, long epoch) {
        command.setCaller(Stored.Caller.newBuilder().setNode(true)).setQuotaBytes(quotaBytes());
        ByteString bytes = command.build().toByteString();
        return epoch == 0 ? log.propose(machine, bytes) : log.proposeInEpoch(machine, bytes, epoch);
    }
}
