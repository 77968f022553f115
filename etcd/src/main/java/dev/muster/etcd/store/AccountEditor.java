package dev.muster.etcd.store;

import static dev.muster.etcd.store.Accounts.ROOT;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import dev.muster.etcd.api.GrantPermissionRequest;
import dev.muster.etcd.api.Permission;
import dev.muster.etcd.api.RevokePermissionRequest;
import dev.muster.etcd.format.Stored.AccountChange;
import dev.muster.etcd.format.Stored.Caller;
import dev.muster.etcd.format.Stored.Role;
import dev.muster.etcd.format.Stored.User;
import dev.muster.grpc.Status;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.pcollections.TreePMap;

/** Applies one change to the {@link Accounts}. */
final class AccountEditor {
    /** Of all users and roles together. Replicas refuse changes by it: do not change it. */
    private static final long MAX_BYTES = 8 << 20;

    private final Accounts before;
    private final long index;
    private final boolean byOperator;
    private boolean enabled;
    private TreePMap<String, User> users;
    private TreePMap<String, Role> roles;

    /** Throws unless the caller is root. */
    AccountEditor(Accounts before, Caller caller, long index) {
        before.requireRoot(caller);
        this.before = before;
        this.index = index;
        // What was set up on loopback is not vouched for: the node may be opened to the network later.
        boolean certified = caller.getStamp() == 0 && caller.getName().equals(ROOT);
        byOperator = caller.getNode() || (before.isOperator(caller) && (before.isSetUp() || certified));
        enabled = before.enabled();
        users = before.users();
        roles = before.roles();
    }

    Accounts apply(AccountChange change) throws IOException {
        switch (change.getChangeCase()) {
            case ENABLE -> enable(change.getEnable());
            case SET_UP_ROOT -> setUpRoot(change.getSetUpRoot());
            case ADD_USER -> addUser(change.getAddUser());
            case CHANGE_PASSWORD ->
                setPassword(
                        before.user(change.getChangePassword().getName()),
                        change.getChangePassword().getHash());
            case DELETE_USER -> deleteUser(change.getDeleteUser());
            case GRANT_ROLE ->
                grantRole(
                        before.user(change.getGrantRole().getUser()),
                        change.getGrantRole().getRole());
            case REVOKE_ROLE ->
                revokeRole(
                        change.getRevokeRole().getName(), change.getRevokeRole().getRole());
            case ADD_ROLE -> addRole(change.getAddRole());
            case DELETE_ROLE -> deleteRole(change.getDeleteRole());
            case GRANT_PERMISSION -> grant(change.getGrantPermission());
            case REVOKE_PERMISSION -> revoke(change.getRevokePermission());
            case CHANGE_NOT_SET -> throw new IOException("a change to etcd's accounts was written by a newer Muster");
        }
        long bytes = bytes(users, roles);
        if (bytes > MAX_BYTES && bytes > bytes(before.users(), before.roles()))
            throw Status.RESOURCE_EXHAUSTED.because("users and roles may take " + MAX_BYTES + " bytes in all");
        return new Accounts(enabled, before.revision() + 1, users, roles);
    }

    private void enable(boolean on) {
        if (on && !users.containsKey(ROOT)) throw EtcdError.NO_ROOT_USER.exception();
        if (on && !before.user(ROOT).getRolesList().contains(ROOT)) throw EtcdError.NO_ROOT_ROLE.exception();
        enabled = on;
    }

    /** A root that somebody else has made loses its password, and nobody else keeps its role. */
    private void setUpRoot(String hash) {
        if (before.isSetUp()) return;
        for (User user : before.users().values()) {
            if (!user.getVouched()) put(without(user, ROOT));
        }
        setPassword(User.newBuilder().setName(ROOT).addRoles(ROOT).build(), hash);
        if (!roles.containsKey(ROOT)) addRole(ROOT);
        enabled = true;
    }

    private void addUser(User user) {
        if (user.getName().isEmpty()) throw EtcdError.USER_EMPTY.exception();
        if (users.containsKey(user.getName())) throw EtcdError.USER_EXISTS.exception();
        setPassword(user, user.getHash());
    }

    private void setPassword(User user, String hash) {
        put(user.toBuilder()
                .setHash(user.getNoPassword() ? "" : hash)
                .setStamp(index)
                .setVouched(byOperator));
    }

    private void deleteUser(String name) {
        keepRoot(name.equals(ROOT));
        users = users.minus(before.user(name).getName());
    }

    private void grantRole(User user, String role) {
        if (!role.equals(ROOT) && !roles.containsKey(role)) throw EtcdError.ROLE_NOT_FOUND.exception();
        if (user.getRolesList().contains(role)) return;
        put(user.toBuilder()
                .clearRoles()
                .addAllRoles(Stream.concat(user.getRolesList().stream(), Stream.of(role))
                        .sorted()
                        .toList())
                .setVouched(user.getVouched() && byOperator));
    }

    private void revokeRole(String name, String role) {
        keepRoot(name.equals(ROOT) && role.equals(ROOT));
        User user = before.user(name);
        if (!user.getRolesList().contains(role)) throw EtcdError.ROLE_NOT_GRANTED.exception();
        put(without(user, role));
    }

    private void addRole(String name) {
        if (name.isEmpty()) throw EtcdError.ROLE_EMPTY.exception();
        if (roles.containsKey(name)) throw EtcdError.ROLE_EXISTS.exception();
        put(name, List.of());
    }

    private void deleteRole(String name) {
        keepRoot(name.equals(ROOT));
        roles = roles.minus(before.role(name).getName());
        for (User user : before.users().values()) {
            if (user.getRolesList().contains(name)) put(without(user, name));
        }
    }

    private void grant(GrantPermissionRequest request) {
        if (!request.hasPerm()) throw EtcdError.PERMISSION_NOT_GIVEN.exception();
        Permission given = request.getPerm();
        if (given.getKey().isEmpty() || new Span(given.getKey(), given.getRangeEnd()).isEmpty())
            throw EtcdError.INVALID_AUTH_CHANGE.exception();
        Role role = before.role(request.getName());
        put(
                role.getName(),
                Stream.concat(others(role, given.getKey(), given.getRangeEnd()), Stream.of(given))
                        .sorted(Comparator.comparing(
                                Permission::getKey, ByteString.unsignedLexicographicalComparator()))
                        .toList());
    }

    private void revoke(RevokePermissionRequest request) {
        Role role = before.role(request.getRole());
        List<Permission> kept =
                others(role, request.getKey(), request.getRangeEnd()).toList();
        if (kept.size() == role.getPermissionsCount()) throw EtcdError.PERMISSION_NOT_GRANTED.exception();
        put(role.getName(), kept);
    }

    private void keepRoot(boolean threatened) {
        if (enabled && threatened) throw EtcdError.INVALID_AUTH_CHANGE.exception();
    }

    private void put(User.Builder user) {
        users = users.plus(user.getName(), user.build());
    }

    private void put(String role, List<Permission> permissions) {
        roles = roles.plus(
                role,
                Role.newBuilder().setName(role).addAllPermissions(permissions).build());
    }

    private static Stream<Permission> others(Role role, ByteString key, ByteString end) {
        return role.getPermissionsList().stream()
                .filter(held ->
                        !held.getKey().equals(key) || !held.getRangeEnd().equals(end));
    }

    private static User.Builder without(User user, String role) {
        return user.toBuilder()
                .clearRoles()
                .addAllRoles(user.getRolesList().stream()
                        .filter(held -> !held.equals(role))
                        .toList());
    }

    private static long bytes(TreePMap<String, User> users, TreePMap<String, Role> roles) {
        return Stream.<MessageLite>concat(users.values().stream(), roles.values().stream())
                .mapToLong(entry -> entry.getSerializedSize() + Version.OVERHEAD_BYTES)
                .sum();
    }
}
