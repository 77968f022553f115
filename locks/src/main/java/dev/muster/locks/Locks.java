package dev.muster.locks;

import dev.muster.consensus.Outcome;
import dev.muster.consensus.ReplicatedLog;
import dev.muster.locks.format.Stored;
import java.util.concurrent.CompletableFuture;

/**
 * Named locks with a lease and no owner. Any thread; never blocks. A future fails with
 * {@link dev.muster.consensus.WriteFailedException} if the log gave no answer.
 */
public final class Locks {
    public static final int MAX_LOCKS = 50_000;

    private final ReplicatedLog log;
    private final LockMachine machine;

    public Locks(ReplicatedLog log, LockMachine machine) {
        this.log = log;
        this.machine = machine;
    }

    /** Does not wait for the lock to become free. */
    public CompletableFuture<LockMachine.Result> acquire(String key, long leaseMs) {
        return propose(Stored.Command.newBuilder()
                .setKey(key)
                .setAcquire(Stored.Acquire.newBuilder().setLeaseMs(leaseMs).setMaxLocks(MAX_LOCKS)));
    }

    public CompletableFuture<LockMachine.Result> release(String key) {
        return propose(Stored.Command.newBuilder().setKey(key));
    }

    private CompletableFuture<LockMachine.Result> propose(Stored.Command.Builder command) {
        return log.propose(machine, command.build().toByteString()).thenApply(Outcome::orThrow);
    }
}
