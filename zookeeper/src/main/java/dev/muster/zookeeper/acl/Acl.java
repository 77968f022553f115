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

/** A znode's access control list. One multi may ask tens of thousands of times, so no answer walks a long list twice. Any thread. */
public final class Acl {
    public static final int READ = 1;
    public static final int WRITE = 2;
    public static final int CREATE = 4;
    public static final int DELETE = 8;
    public static final int ADMIN = 16;
    public static final Acl OPEN = new Acl(List.of(new Entry(31, Identity.ANYONE)));
    public static final Acl READABLE = new Acl(List.of(new Entry(READ, Identity.ANYONE)));

    private static final int MAX_ENTRIES = 1000;

    /** A list up to this long is walked each time, so that the loops do not write to one that they all read. */
    private static final int FEW_ENTRIES = 8;

    private static final int ALL = -1;

    public record Entry(int permissions, Identity identity) {}

    private record Verdict(Object caller, int permissions) {}

    private final List<Entry> entries;
    private final int hash;
    private final int bytes;
    private final int grantedToAnyone;
    private volatile @Nullable Verdict last;

    public Acl(List<Entry> entries) {
        this.entries = List.copyOf(entries);
        hash = entries.hashCode();
        int weight = 0;
        int open = 0;
        for (Entry entry : entries) {
            Identity identity = entry.identity;
            weight += 16 + identity.scheme().length() + identity.id().length();
            if (identity.equals(Identity.ANYONE)) open |= entry.permissions;
        }
        bytes = weight;
        grantedToAnyone = open;
    }

    public List<Entry> entries() {
        return entries;
    }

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
        return new Acl(entries);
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
        return new Acl(entries);
    }

    /** Whether the caller has any of the permissions. */
    public boolean allows(Caller caller, int permissions) {
        return (grantedToAnyone & permissions) != 0 || (grantedTo(caller) & permissions) != 0;
    }

    private int grantedTo(Caller caller) {
        Verdict known = last;
        if (known != null && known.caller.equals(caller.token)) return known.permissions;
        int granted = caller.isSuper() ? ALL : 0;
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            if ((entry.permissions & ~granted) != 0 && caller.answersTo(entry.identity)) granted |= entry.permissions;
        }
        if (entries.size() > FEW_ENTRIES) last = new Verdict(caller.token, granted);
        return granted;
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
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Acl acl && hash == acl.hash && entries.equals(acl.entries));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
