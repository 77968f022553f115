package dev.muster.zookeeper.acl;

import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.Refusal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.jspecify.annotations.Nullable;

/** A znode's access control list. */
public record Acl(List<Entry> entries) {
    public static final int READ = 1;
    public static final int WRITE = 2;
    public static final int CREATE = 4;
    public static final int DELETE = 8;
    public static final int ADMIN = 16;
    public static final Acl OPEN = new Acl(List.of(new Entry(31, Identity.ANYONE)));
    public static final Acl READABLE = new Acl(List.of(new Entry(READ, Identity.ANYONE)));

    private static final int MAX_ENTRIES = 1000;

    public record Entry(int permissions, Identity identity) {}

    /** As a client asks for it: checked, without repeats, and with "auth" replaced by the caller's logins. */
    public static Acl requested(@Nullable List<ACL> wire, Caller caller) throws Refusal {
        Acl asked = verbatim(wire);
        if (asked.equals(OPEN)) return OPEN;
        List<Entry> entries = new ArrayList<>();
        for (Entry entry : new LinkedHashSet<>(asked.entries)) {
            List<Identity> named = entry.identity.scheme().equals("auth")
                    ? caller.identities().stream().filter(Identity::isLogin).toList()
                    : Stream.of(entry.identity).filter(Identity::isValid).toList();
            if (named.isEmpty() || entries.size() + named.size() > MAX_ENTRIES) throw new Refusal(Code.INVALID_ACL);
            for (Identity identity : named) entries.add(new Entry(entry.permissions, identity));
        }
        return new Acl(List.copyOf(entries));
    }

    /** With schemes that are unknown here too. Their entries let nobody in. */
    public static Acl verbatim(@Nullable List<ACL> wire) throws Refusal {
        if (wire == null || wire.isEmpty() || wire.size() > MAX_ENTRIES) throw new Refusal(Code.INVALID_ACL);
        List<Entry> entries = new ArrayList<>(wire.size());
        for (ACL entry : wire) {
            Id id = entry.getId();
            if (id.getScheme() == null) throw new Refusal(Code.INVALID_ACL);
            // kazoo sends an empty string as null.
            entries.add(new Entry(entry.getPerms(), new Identity(id.getScheme(), Objects.toString(id.getId(), ""))));
        }
        return new Acl(List.copyOf(entries));
    }

    /** Whether the caller has any of the permissions. */
    public boolean allows(Caller caller, int permissions) {
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            if ((entry.permissions & permissions) == 0) continue;
            if (entry.identity.equals(Identity.ANYONE)) return true;
            for (Identity client : caller.identities()) {
                if (entry.identity.covers(client)) return true;
            }
        }
        return caller.isSuper();
    }

    public void require(Caller caller, int permissions) throws Refusal {
        if (!allows(caller, permissions)) throw new Refusal(Code.NO_AUTH);
    }

    /** A digest's hash is enough to guess its password from, so only administrators see it. */
    public List<ACL> toWire(boolean withHashes) {
        List<ACL> wire = new ArrayList<>();
        for (Entry entry : entries) {
            Identity identity = entry.identity;
            boolean hidden = !withHashes && identity.scheme().equals(Identity.DIGEST);
            wire.add(new ACL(
                    entry.permissions, new Id(identity.scheme(), hidden ? identity.user() + ":x" : identity.id())));
        }
        return wire;
    }

    /** What it counts toward the quota, for each znode that has it. */
    public int bytes() {
        int bytes = 0;
        for (Entry entry : entries) {
            bytes += 16 + entry.identity.scheme().length() + entry.identity.id().length();
        }
        return bytes;
    }
}
