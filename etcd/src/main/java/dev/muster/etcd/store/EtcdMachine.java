package dev.muster.etcd.store;

import com.google.protobuf.ByteString;
import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import dev.muster.etcd.api.ResponseOp;
import dev.muster.etcd.format.Stored;
import java.io.IOException;
import java.io.InputStream;

/** Applies etcd's commands from the log. */
public final class EtcdMachine implements StateMachine<EtcdMachine.Result> {
    /** No cluster takes that many revisions in a millisecond, and JSON's numbers still hold the product exactly. */
    private static final long REVISIONS_PER_MS = 1000;

    /** What a command's proposer is told. */
    public interface Result {
        /** Throws {@link EtcdException} if the command was refused. */
        Transaction.Done orThrow();
    }

    private final Runnable changed;
    private volatile KeySpace space = KeySpace.empty();

    /** {@code changed} runs after each change, on the log's thread, and must not block. */
    public EtcdMachine(Runnable changed) {
        this.changed = changed;
    }

    /** Any thread. */
    public KeySpace space() {
        return space;
    }

    @Override
    public int id() {
        return 14;
    }

    @Override
    public int format(ByteString command) {
        return 2;
    }

    @Override
    public Result apply(ByteString bytes, Stamp stamp) throws IOException {
        try {
            Transaction.Done done = run(Stored.Command.parseFrom(bytes), stamp);
            publish(done.after());
            return () -> done;
        } catch (EtcdException refusal) {
            return () -> {
                throw refusal;
            };
        }
    }

    private Transaction.Done run(Stored.Command command, Stamp stamp) throws IOException {
        Transaction.Done done = switch (command.getActionCase()) {
            case OPERATION -> Transaction.run(space, command.getOperation());
            case COMPACT -> plain(space.compact(command.getCompact()));
            case GRANT -> plain(grant(command.getGrant(), stamp));
            case REVOKE -> plain(revoke(command.getRevoke()));
            case ACTION_NOT_SET -> throw new IOException("an etcd command was written by a newer Muster");
        };
        if ((done.puts() || command.hasGrant()) && done.after().bytes() > command.getQuotaBytes())
            throw EtcdError.NO_SPACE.exception();
        return done;
    }

    private KeySpace grant(Stored.Lease lease, Stamp stamp) {
        if (space.leases().containsKey(lease.getId())) throw EtcdError.LEASE_EXISTS.exception();
        return space.withLease(lease.getId(), lease.getTtlSeconds(), stamp.index());
    }

    private KeySpace revoke(Stored.Revoke revoke) {
        Lease lease = space.leases().get(revoke.getId());
        if (lease == null || (revoke.getGrantIndex() != 0 && revoke.getGrantIndex() != lease.grantIndex()))
            throw EtcdError.LEASE_NOT_FOUND.exception();
        return space.withoutLease(lease);
    }

    private static Transaction.Done plain(KeySpace after) {
        return new Transaction.Done(after, ResponseOp::getDefaultInstance, false);
    }

    private void publish(KeySpace next) {
        space = next;
        changed.run();
    }

    @Override
    public Image capture() {
        KeySpace captured = space;
        return out -> KeyImage.write(captured, out);
    }

    @Override
    public void restore(InputStream image) throws IOException {
        publish(KeyImage.read(image));
    }

    /** Watchers of the lost cluster are told that their revision is compacted, and so read everything again. */
    @Override
    public void restoredFromBackup(long timeMs) {
        long ahead = Math.max(space.revision() + 1, timeMs * REVISIONS_PER_MS);
        publish(space.at(ahead, space.compacted()).compact(ahead));
    }
}
