package dev.muster.etcd.store;

import com.google.protobuf.ByteString;
import dev.muster.etcd.api.DeleteRangeRequest;
import dev.muster.etcd.api.Permission;
import dev.muster.etcd.api.PutRequest;
import dev.muster.etcd.api.RequestOp;
import dev.muster.etcd.api.TxnRequest;
import dev.muster.etcd.format.Stored.Caller;
import dev.muster.etcd.format.Stored.Role;
import dev.muster.etcd.format.Stored.User;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * etcd's users and roles at one point in the log, and what they allow. Immutable. Each {@code require} method throws the
 * refusal, and with auth off there is none.
 */
public final class Accounts {
    /** The user, and the role that may do everything. */
    public static final String ROOT = "root";

    private record Granted(Rights read, Rights write) {}

    private final boolean enabled;
    private final long revision;
    private final TreePMap<String, User> users;
    private final TreePMap<String, Role> roles;
    private final Map<String, Granted> granted = new ConcurrentHashMap<>();

    Accounts(boolean enabled, long revision, TreePMap<String, User> users, TreePMap<String, Role> roles) {
        this.enabled = enabled;
        this.revision = revision;
        this.users = users;
        this.roles = roles;
    }

    static Accounts empty() {
        return new Accounts(false, 1, TreePMap.empty(), TreePMap.empty());
    }

    public boolean enabled() {
        return enabled;
    }

    public long revision() {
        return revision;
    }

    public TreePMap<String, User> users() {
        return users;
    }

    public TreePMap<String, Role> roles() {
        return roles;
    }

    public User user(String name) {
        User user = users.get(name);
        if (user == null) throw EtcdError.USER_NOT_FOUND.exception();
        return user;
    }

    public Role role(String name) {
        Role role = roles.get(name);
        if (role == null) throw EtcdError.ROLE_NOT_FOUND.exception();
        return role;
    }

    /** Whether auth is on, under a root user that the node's operator vouches for. */
    public boolean isSetUp() {
        return enabled && user(ROOT).getVouched();
    }

    /**
     * Whether the caller runs the node, and so may have what is not etcd's: snapshots and the membership. Being root is not
     * enough, since on an open port anybody can make themselves root.
     */
    public boolean isOperator(Caller caller) {
        return restricted(caller) == null
                && (caller.getTrusted() || (enabled && user(caller.getName()).getVouched()));
    }

    /** Null if the caller may do everything. */
    public @Nullable User restricted(Caller caller) {
        if (!enabled || caller.getNode()) return null;
        if (caller.getName().isEmpty() && caller.getStamp() == 0) throw EtcdError.USER_EMPTY.exception();
        User user = users.get(caller.getName());
        if (caller.getStamp() != 0 && (user == null || user.getStamp() != caller.getStamp()))
            throw EtcdError.INVALID_TOKEN.exception();
        if (user == null) throw EtcdError.PERMISSION_DENIED.exception();
        return user.getRolesList().contains(ROOT) ? null : user;
    }

    public void requireLogin(Caller caller) {
        var unused = restricted(caller);
    }

    public void requireRoot(Caller caller) {
        denyUnless(restricted(caller) == null);
    }

    public void requireRead(Caller caller, Span span) {
        Granted rights = rights(caller);
        denyUnless(rights == null || rights.read.covers(span));
    }

    /** Whoever renews or revokes a lease, or attaches a key to it, acts on all its keys. */
    public void requireLease(Caller caller, @Nullable Lease lease, boolean write) {
        Granted rights = rights(caller);
        if (rights != null) requireKeys(write ? rights.write : rights.read, lease);
    }

    /** For every branch, taken or not. */
    public void require(Caller caller, RequestOp operation, KeySpace space) {
        Granted rights = rights(caller);
        if (rights != null) require(rights, operation, space);
    }

    private static void require(Granted rights, RequestOp operation, KeySpace space) {
        switch (operation.getRequestCase()) {
            case REQUEST_RANGE ->
                require(
                        rights.read,
                        operation.getRequestRange().getKey(),
                        operation.getRequestRange().getRangeEnd());
            case REQUEST_PUT -> {
                PutRequest put = operation.getRequestPut();
                require(rights.write, put.getKey(), ByteString.EMPTY);
                if (put.getPrevKv()) require(rights.read, put.getKey(), ByteString.EMPTY);
                requireKeys(rights.write, space.leases().get(put.getLease()));
            }
            case REQUEST_DELETE_RANGE -> {
                DeleteRangeRequest delete = operation.getRequestDeleteRange();
                require(rights.write, delete.getKey(), delete.getRangeEnd());
                if (delete.getPrevKv()) require(rights.read, delete.getKey(), delete.getRangeEnd());
            }
            case REQUEST_TXN -> {
                TxnRequest txn = operation.getRequestTxn();
                txn.getCompareList().forEach(compare -> require(rights.read, compare.getKey(), compare.getRangeEnd()));
                txn.getSuccessList().forEach(inner -> require(rights, inner, space));
                txn.getFailureList().forEach(inner -> require(rights, inner, space));
            }
            case REQUEST_NOT_SET -> throw EtcdError.KEY_NOT_FOUND.exception();
        }
    }

    private static void require(Rights rights, ByteString key, ByteString end) {
        denyUnless(rights.covers(new Span(key, end)));
    }

    private static void requireKeys(Rights rights, @Nullable Lease lease) {
        denyUnless(lease == null || rights.covers(lease.keys()));
    }

    private @Nullable Granted rights(Caller caller) {
        User user = restricted(caller);
        return user == null ? null : granted.computeIfAbsent(user.getName(), name -> merge(user));
    }

    private Granted merge(User user) {
        List<Permission> all = user.getRolesList().stream()
                .map(roles::get)
                .filter(Objects::nonNull)
                .flatMap(role -> role.getPermissionsList().stream())
                .toList();
        return new Granted(new Rights(all, Permission.Type.READ), new Rights(all, Permission.Type.WRITE));
    }

    private static void denyUnless(boolean allowed) {
        if (!allowed) throw EtcdError.PERMISSION_DENIED.exception();
    }
}
