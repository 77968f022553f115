package dev.muster.etcd.store;

import dev.muster.etcd.api.KeyValue;
import dev.muster.etcd.api.LeaseGrantRequest;
import dev.muster.etcd.api.LoadRequest;
import dev.muster.grpc.Status;
import java.util.List;

/**
 * The latest copy of another etcd's keys. Nobody sees them before its last part has come.
 *
 * @param parts how many have been taken
 */
public record Import(long id, long parts, boolean done, KeySpace staged) {
    /** Leaves room for every write that will ever follow. */
    private static final long MAX_REVISION = 1L << 62;

    static Import none() {
        return new Import(0, 0, false, KeySpace.empty());
    }

    boolean isUnderWay() {
        return id != 0 && !done;
    }

    boolean has(LoadRequest part) {
        return id != 0 && part.getId() == id && part.getPart() < parts;
    }

    Import plus(LoadRequest part, KeySpace store, long index) {
        if (!store.live().isEmpty() || !store.leases().isEmpty())
            throw Status.FAILED_PRECONDITION.because(
                    "the store is not empty: an import needs one with no keys and no leases");
        refuseIf(
                part.getId() == 0 || part.getRevision() < 1 || part.getRevision() > MAX_REVISION,
                "needs an id and a revision");
        if (part.getPart() != 0 && (part.getId() != id || part.getPart() != parts || done))
            throw Status.FAILED_PRECONDITION.because(
                    "this import was overtaken by another, or left out a part; run it again");
        KeySpace grown = part.getPart() == 0 ? KeySpace.empty() : staged;
        for (LeaseGrantRequest lease : part.getLeasesList()) {
            refuseIf(lease.getID() == 0, "has a lease with no id");
            if (!grown.leases().containsKey(lease.getID()))
                grown = grown.withLease(lease.getID(), Lease.grantable(lease.getTTL()), index);
        }
        long highest = Math.max(grown.revision(), part.getRevision());
        for (KeyValue entry : part.getKvsList()) {
            Version version = Version.of(entry, Version.BEFORE_HISTORY);
            refuseIf(
                    version.key.length == 0 || grown.live().get(version.key) != null, "has an empty or a repeated key");
            refuseIf(
                    entry.getVersion() < 1
                            || entry.getCreateRevision() < 1
                            || entry.getCreateRevision() > entry.getModRevision()
                            || entry.getModRevision() > highest,
                    "has a key with an impossible version or revision");
            refuseIf(
                    entry.getLease() != 0 && !grown.leases().containsKey(entry.getLease()),
                    "has a key before its lease");
            grown = grown.withOld(List.of(version));
        }
        return new Import(part.getId(), part.getPart() + 1, part.getLast(), grown.at(highest, -1));
    }

    /**
     * The store that the staged keys make. The import takes a revision of its own, at which the history begins: a watcher
     * that has seen all of the source goes on, and any other is told to read again.
     */
    KeySpace replacing(KeySpace store) {
        long revision = Math.max(staged.revision(), store.revision() + 1) + 1;
        return staged.at(revision, revision);
    }

    Import emptied() {
        return new Import(id, parts, done, KeySpace.empty());
    }

    private static void refuseIf(boolean wrong, String problem) {
        if (wrong) throw Status.INVALID_ARGUMENT.because("the import " + problem);
    }
}
