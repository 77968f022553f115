package dev.muster.zookeeper.tree;

import dev.muster.zookeeper.acl.Acl;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;

/** Lets znodes with equal ACLs share one. It changes no result, so replicas need not agree on it. The log's thread. */
final class SharedAcls {
    private final Map<Acl, WeakReference<Acl>> inUse = new WeakHashMap<>();

    Acl share(Acl acl) {
        if (acl.equals(Acl.OPEN)) return Acl.OPEN;
        WeakReference<Acl> known = inUse.get(acl);
        Acl shared = known == null ? null : known.get();
        if (shared != null) return shared;
        inUse.put(acl, new WeakReference<>(acl));
        return acl;
    }
}
