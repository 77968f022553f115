package dev.muster.etcd.store;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.ExtensionRegistryLite;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.muster.etcd.api.KeyValue;
import dev.muster.etcd.format.Stored;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** Writes and reads a {@link KeySpace} in the snapshot layout that {@code stored_etcd.proto} describes. */
final class KeyImage {
    private KeyImage() {}

    static void write(KeySpace space, CodedOutputStream out) throws IOException {
        History history = space.history();
        List<Version> unchanged = space.live().all().stream()
                .filter(version -> version.position < history.start())
                .toList();
        out.writeMessageNoTag(Stored.Head.newBuilder()
                .setRevision(space.revision())
                .setCompacted(space.compacted())
                .setLeases(space.leases().size())
                .setUnchanged(unchanged.size())
                .setChanges(history.end() - history.start())
                .build());
        for (Lease lease : space.leases().values())
            out.writeMessageNoTag(Stored.Lease.newBuilder()
                    .setId(lease.id())
                    .setTtlSeconds(lease.ttlSeconds())
                    .setGrantIndex(lease.grantIndex())
                    .build());
        for (Version version : unchanged) out.writeMessageNoTag(version.toKeyValue(true));
        for (long position = history.start(); position < history.end(); position++) {
            Stored.Change.Builder change =
                    Stored.Change.newBuilder().setAfter(history.after(position).toKeyValue(true));
            Version before = history.before(position);
            if (before != null && !before.isDeletion() && before.position < history.start())
                change.setBefore(before.toKeyValue(true));
            out.writeMessageNoTag(change.build());
        }
    }

    static KeySpace read(CodedInputStream in) throws IOException {
        Stored.Head head = next(in, Stored.Head.parser());
        KeySpace space = KeySpace.empty();
        for (long i = 0; i < head.getLeases(); i++) {
            Stored.Lease lease = next(in, Stored.Lease.parser());
            space = space.withLease(lease.getId(), lease.getTtlSeconds(), lease.getGrantIndex());
        }
        List<Version> versions = new ArrayList<>();
        for (long i = 0; i < head.getUnchanged(); i++)
            versions.add(Version.of(next(in, KeyValue.parser()), Version.BEFORE_HISTORY));
        int changes = 0;
        while (changes < head.getChanges()) {
            Stored.Change change = next(in, Stored.Change.parser());
            if (change.hasBefore()) versions.add(Version.of(change.getBefore(), Version.BEFORE_HISTORY));
            versions.add(Version.of(change.getAfter(), changes++));
        }
        return assemble(head, space.leases(), versions, changes);
    }

    /** A stable sort puts each version behind the one that it replaced, and the keys in the order from which a tree is built at once. */
    private static KeySpace assemble(
            Stored.Head head, TreePMap<Long, Lease> leases, List<Version> versions, int changes) {
        versions.sort(Version.BY_KEY);
        Version[] after = new Version[changes];
        @Nullable Version[] before = new Version[changes];
        List<Version> live = new ArrayList<>();
        List<Version> deleted = new ArrayList<>();
        Version earlier = null;
        for (int i = 0; i < versions.size(); i++) {
            Version version =
                    earlier == null ? versions.get(i) : versions.get(i).sharing(earlier.key);
            if (version.position != Version.BEFORE_HISTORY) {
                after[(int) version.position] = version;
                before[(int) version.position] = earlier;
            }
            boolean latest = i + 1 == versions.size() || !Arrays.equals(version.key, versions.get(i + 1).key);
            if (latest) (version.isDeletion() ? deleted : live).add(version);
            earlier = latest ? null : version;
        }
        History history = new History();
        for (int position = 0; position < changes; position++)
            history = history.plus(after[position], before[position]);
        return new KeySpace(
                        head.getRevision(), head.getCompacted(), Keys.NONE, Keys.NONE.with(deleted), history, leases, 0)
                .withOld(live);
    }

    static <M extends MessageLite> M next(CodedInputStream in, Parser<M> parser) throws IOException {
        // The stream would stop at 2 GiB.
        in.resetSizeCounter();
        return in.readMessage(parser, ExtensionRegistryLite.getEmptyRegistry());
    }
}
