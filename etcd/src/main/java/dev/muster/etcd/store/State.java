package dev.muster.etcd.store;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.muster.etcd.api.Member;
import dev.muster.etcd.format.Stored;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Function;
import org.pcollections.TreePMap;

/**
 * All that etcd's machine holds at one point in the log. Immutable.
 *
 * @param members the names and URLs that nodes have announced
 */
public record State(KeySpace space, Accounts accounts, TreePMap<Long, Member> members, Alarm alarm, Import importing) {
    private static final int FORMAT_VERSION = 1;
    private static final int BUFFER_BYTES = 64 << 10;

    /** The alarm NOSPACE. */
    public enum Alarm {
        NONE,
        /** A write was refused for the quota, and no room has been made since. */
        FULL,
        /** By a client. Nothing is put until one disarms it. */
        RAISED
    }

    static State empty() {
        return new State(KeySpace.empty(), Accounts.empty(), TreePMap.empty(), Alarm.NONE, Import.none());
    }

    State with(KeySpace changed) {
        return new State(changed, accounts, members, alarm, importing);
    }

    State with(Accounts changed) {
        return new State(space, changed, members, alarm, importing);
    }

    State with(TreePMap<Long, Member> changed) {
        return new State(space, accounts, changed, alarm, importing);
    }

    State with(Alarm changed) {
        return new State(space, accounts, members, changed, importing);
    }

    State with(Import changed) {
        return new State(space, accounts, members, alarm, changed);
    }

    void write(OutputStream stream) throws IOException {
        stream.write(FORMAT_VERSION);
        CodedOutputStream out = CodedOutputStream.newInstance(stream, BUFFER_BYTES);
        out.writeMessageNoTag(Stored.Rest.newBuilder()
                .setAuthEnabled(accounts.enabled())
                .setAuthRevision(accounts.revision())
                .addAllUsers(accounts.users().values())
                .addAllRoles(accounts.roles().values())
                .addAllMembers(members.values())
                .setAlarmRaised(alarm == Alarm.RAISED)
                .setFull(alarm == Alarm.FULL)
                .setImportId(importing.id())
                .setImportParts(importing.parts())
                .setImportDone(importing.done())
                .build());
        KeyImage.write(space, out);
        KeyImage.write(importing.staged(), out);
        out.flush();
    }

    static State read(InputStream stream) throws IOException {
        int format = stream.read();
        if (format != FORMAT_VERSION)
            throw new IOException("etcd data has format " + format + "; this Muster reads " + FORMAT_VERSION);
        CodedInputStream in = CodedInputStream.newInstance(stream, BUFFER_BYTES);
        Stored.Rest rest = KeyImage.next(in, Stored.Rest.parser());
        KeySpace space = KeyImage.read(in);
        return new State(
                space,
                new Accounts(
                        rest.getAuthEnabled(),
                        rest.getAuthRevision(),
                        by(Stored.User::getName, rest.getUsersList()),
                        by(Stored.Role::getName, rest.getRolesList())),
                by(Member::getID, rest.getMembersList()),
                rest.getAlarmRaised() ? Alarm.RAISED : rest.getFull() ? Alarm.FULL : Alarm.NONE,
                new Import(rest.getImportId(), rest.getImportParts(), rest.getImportDone(), KeyImage.read(in)));
    }

    private static <K extends Comparable<K>, V> TreePMap<K, V> by(Function<V, K> key, List<V> values) {
        TreePMap<K, V> map = TreePMap.empty();
        for (V value : values) map = map.plus(key.apply(value), value);
        return map;
    }
}
