package dev.muster.etcd.store;

import dev.muster.etcd.api.KeyValue;
import dev.muster.etcd.format.Stored;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/** Writes and reads a {@link KeySpace} in the snapshot layout that {@code stored_etcd.proto} describes. */
final class KeyImage {
    private KeyImage() {}

    static void write(KeySpace space, OutputStream out) throws IOException {
        History history = space.history();
        List<Version> unchanged = space.live().values().stream()
                .filter(version -> version.position < history.start())
                .toList();
        Stored.Head.newBuilder()
                .setRevision(space.revision())
                .setCompacted(space.compacted())
                .setLeases(space.leases().size())
                .setUnchanged(unchanged.size())
                .setChanges(history.end() - history.start())
                .build()
                .writeDelimitedTo(out);
        for (Lease lease : space.leases().values())
            Stored.Lease.newBuilder()
                    .setId(lease.id())
                    .setTtlSeconds(lease.ttlSeconds())
                    .setGrantIndex(lease.grantIndex())
                    .build()
                    .writeDelimitedTo(out);
        for (Version version : unchanged) version.toKeyValue(true).writeDelimitedTo(out);
        for (long position = history.start(); position < history.end(); position++) {
            Stored.Change.Builder change =
                    Stored.Change.newBuilder().setAfter(history.after(position).toKeyValue(true));
            Version before = history.before(position);
            if (before != null && !before.isDeletion() && before.position < history.start())
                change.setBefore(before.toKeyValue(true));
            change.build().writeDelimitedTo(out);
        }
    }

    static KeySpace read(InputStream in) throws IOException {
        Stored.Head head = Stored.Head.parseDelimitedFrom(in);
        KeySpace space = KeySpace.empty();
        for (long i = 0; i < head.getLeases(); i++) {
            Stored.Lease lease = Stored.Lease.parseDelimitedFrom(in);
            space = space.withLease(lease.getId(), lease.getTtlSeconds(), lease.getGrantIndex());
        }
        for (long i = 0; i < head.getUnchanged(); i++) space = space.withOld(old(KeyValue.parseDelimitedFrom(in)));
        for (long i = 0; i < head.getChanges(); i++) {
            Stored.Change change = Stored.Change.parseDelimitedFrom(in);
            if (change.hasBefore()) space = space.withOld(old(change.getBefore()));
            byte[] key = change.getAfter().getKey().toByteArray();
            Version before = space.latest(key);
            space = space.with(
                    Version.of(
                            before != null ? before.key : key,
                            change.getAfter(),
                            space.history().end()),
                    before);
        }
        return space.at(head.getRevision(), head.getCompacted());
    }

    private static Version old(KeyValue stored) {
        return Version.of(stored.getKey().toByteArray(), stored, Version.BEFORE_HISTORY);
    }
}
