package dev.muster.etcd.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.muster.access.login.PasswordChecks;
import dev.muster.access.login.Passwords;
import dev.muster.etcd.api.Acknowledgement;
import dev.muster.etcd.api.AuthStatusResponse;
import dev.muster.etcd.api.AuthenticateRequest;
import dev.muster.etcd.api.AuthenticateResponse;
import dev.muster.etcd.api.ChangePasswordRequest;
import dev.muster.etcd.api.GrantPermissionRequest;
import dev.muster.etcd.api.GrantRoleRequest;
import dev.muster.etcd.api.Named;
import dev.muster.etcd.api.Nothing;
import dev.muster.etcd.api.Permission;
import dev.muster.etcd.api.PermissionsResponse;
import dev.muster.etcd.api.RevokePermissionRequest;
import dev.muster.etcd.api.RevokeRoleRequest;
import dev.muster.etcd.api.RoleName;
import dev.muster.etcd.api.RolesResponse;
import dev.muster.etcd.api.UserAddRequest;
import dev.muster.etcd.api.UsersResponse;
import dev.muster.etcd.format.Stored;
import dev.muster.etcd.format.Stored.AccountChange;
import dev.muster.etcd.rpc.Method;
import dev.muster.etcd.rpc.Rpc;
import dev.muster.etcd.store.Accounts;
import dev.muster.etcd.store.EtcdError;
import dev.muster.etcd.store.Span;
import dev.muster.grpc.Status;
import dev.muster.grpc.StatusException;
import java.util.Base64;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The Auth service. Passwords are hashed here, so that none reaches the log. */
final class AuthService {
    private static final String SERVICE = "/etcdserverpb.Auth/";
    private static final Pattern BCRYPT = Pattern.compile("\\$2[aby]\\$(0[4-9]|1[0-5])\\$[./A-Za-z0-9]{53}");
    private static final int MAX_NAME_BYTES = 1024;

    private final PasswordChecks passwords;
    private final Tokens tokens;
    private final boolean authRequired;

    AuthService(PasswordChecks passwords, Tokens tokens, boolean authRequired) {
        this.passwords = passwords;
        this.tokens = tokens;
        this.authRequired = authRequired;
    }

    List<Method<?>> methods() {
        Nothing nothing = Nothing.getDefaultInstance();
        Acknowledgement done = Acknowledgement.getDefaultInstance();
        return List.of(
                Method.unary(
                        SERVICE + "Authenticate",
                        AuthenticateRequest.getDefaultInstance(),
                        AuthenticateResponse.getDefaultInstance(),
                        this::authenticate,
                        "auth/authenticate"),
                change("AuthEnable", "enable", nothing, (change, request) -> change.setEnable(true)),
                change("AuthDisable", "disable", nothing, (change, request) -> disable(change)),
                Method.unary(
                        SERVICE + "UserAdd", UserAddRequest.getDefaultInstance(), done, this::addUser, "auth/user/add"),
                Method.unary(
                        SERVICE + "UserChangePassword",
                        ChangePasswordRequest.getDefaultInstance(),
                        done,
                        this::changePassword,
                        "auth/user/changepw"),
                change(
                        "UserDelete",
                        "user/delete",
                        Named.getDefaultInstance(),
                        (change, user) -> change.setDeleteUser(user.getName())),
                change(
                        "UserGrantRole",
                        "user/grant",
                        GrantRoleRequest.getDefaultInstance(),
                        AccountChange.Builder::setGrantRole),
                change(
                        "UserRevokeRole",
                        "user/revoke",
                        RevokeRoleRequest.getDefaultInstance(),
                        AccountChange.Builder::setRevokeRole),
                change(
                        "RoleAdd",
                        "role/add",
                        Named.getDefaultInstance(),
                        (change, role) -> change.setAddRole(checkName(role.getName()))),
                change(
                        "RoleDelete",
                        "role/delete",
                        RoleName.getDefaultInstance(),
                        (change, role) -> change.setDeleteRole(role.getRole())),
                change(
                        "RoleGrantPermission",
                        "role/grant",
                        GrantPermissionRequest.getDefaultInstance(),
                        AccountChange.Builder::setGrantPermission),
                change(
                        "RoleRevokePermission",
                        "role/revoke",
                        RevokePermissionRequest.getDefaultInstance(),
                        AccountChange.Builder::setRevokePermission),
                query("AuthStatus", "status", nothing, AuthStatusResponse.getDefaultInstance(), AuthService::status),
                query(
                        "UserGet",
                        "user/get",
                        Named.getDefaultInstance(),
                        RolesResponse.getDefaultInstance(),
                        AuthService::user),
                query("UserList", "user/list", nothing, UsersResponse.getDefaultInstance(), AuthService::users),
                query(
                        "RoleGet",
                        "role/get",
                        RoleName.getDefaultInstance(),
                        PermissionsResponse.getDefaultInstance(),
                        AuthService::role),
                query("RoleList", "role/list", nothing, RolesResponse.getDefaultInstance(), AuthService::roles));
    }

    private interface Query<Q> {
        Message answer(Rpc rpc, Accounts accounts, Q request);
    }

    private static <Q extends Message> Method<Q> query(
            String name, String route, Q empty, Message response, Query<Q> query) {
        return Method.unary(
                SERVICE + name,
                empty,
                response,
                (rpc, request) -> rpc.whenCurrent(
                        () -> rpc.reply(query.answer(rpc, rpc.state().accounts(), request))),
                "auth/" + route);
    }

    private static <Q extends Message> Method<Q> change(
            String name, String route, Q empty, BiFunction<AccountChange.Builder, Q, AccountChange.Builder> make) {
        return Method.unary(
                SERVICE + name,
                empty,
                Acknowledgement.getDefaultInstance(),
                (rpc, request) -> propose(rpc, make.apply(AccountChange.newBuilder(), request)),
                "auth/" + route);
    }

    private static void propose(Rpc rpc, AccountChange.Builder change) {
        Services.proposeAsRoot(rpc, Stored.Command.newBuilder().setAccount(change));
    }

    private AccountChange.Builder disable(AccountChange.Builder change) {
        if (authRequired) {
            throw Status.FAILED_PRECONDITION.because(
                    "this node's settings need auth; to turn it off, remove muster.etcd.root-password and set muster.etcd.open=true");
        }
        return change.setEnable(false);
    }

    /** An unknown user takes as long as a wrong password, and gets the same answer. */
    private void authenticate(Rpc rpc, AuthenticateRequest request) {
        rpc.whenCurrent(() -> {
            Accounts accounts = rpc.state().accounts();
            if (!accounts.enabled()) throw EtcdError.AUTH_NOT_ENABLED.exception();
            if (request.getNameBytes().size() > MAX_NAME_BYTES) throw EtcdError.AUTH_FAILED.exception();
            Stored.User user = accounts.users().getOrDefault(request.getName(), Stored.User.getDefaultInstance());
            rpc.when(
                    passwords.matches(request.getName(), request.getPassword(), user.getHash(), rpc.source()),
                    right -> {
                        if (!right) throw EtcdError.AUTH_FAILED.exception();
                        rpc.reply(AuthenticateResponse.newBuilder()
                                .setHeader(rpc.header())
                                .setToken(tokens.issue(user))
                                .build());
                    });
        });
    }

    private void addUser(Rpc rpc, UserAddRequest request) {
        Stored.User.Builder user = Stored.User.newBuilder()
                .setName(checkName(request.getName()))
                .setNoPassword(request.getOptions().getNoPassword());
        hash(
                rpc,
                request.getPassword(),
                request.getHashedPassword(),
                hash -> propose(rpc, AccountChange.newBuilder().setAddUser(user.setHash(hash))));
    }

    private void changePassword(Rpc rpc, ChangePasswordRequest request) {
        Stored.User.Builder user = Stored.User.newBuilder().setName(request.getName());
        hash(
                rpc,
                request.getPassword(),
                request.getHashedPassword(),
                hash -> propose(rpc, AccountChange.newBuilder().setChangePassword(user.setHash(hash))));
    }

    /** With neither a password nor a hash, nobody can log in as the user. */
    private void hash(Rpc rpc, String password, String hashed, Consumer<String> next) {
        rpc.whenCurrent(() -> {
            rpc.state().accounts().requireRoot(rpc.caller());
            if (Passwords.isTooLong(password))
                throw Status.INVALID_ARGUMENT.because("a password may have at most " + Passwords.MAX_BYTES + " bytes");
            if (!hashed.isEmpty()) next.accept(decodeHash(hashed));
            else if (password.isEmpty()) next.accept("");
            else rpc.when(passwords.hash(password, rpc.source()), next);
        });
    }

    private static String decodeHash(String base64) {
        StatusException wrong =
                Status.INVALID_ARGUMENT.because("hashedPassword must be the Base64 of a bcrypt hash of cost 4 to 15");
        try {
            String hash = new String(Base64.getDecoder().decode(base64), UTF_8);
            if (BCRYPT.matcher(hash).matches()) return hash;
        } catch (IllegalArgumentException e) {
            throw wrong;
        }
        throw wrong;
    }

    private static String checkName(String name) {
        if (name.getBytes(UTF_8).length > MAX_NAME_BYTES)
            throw Status.INVALID_ARGUMENT.because("a name may have at most " + MAX_NAME_BYTES + " bytes");
        return name;
    }

    private static Message status(Rpc rpc, Accounts accounts, Nothing unused) {
        accounts.requireRoot(rpc.caller());
        return AuthStatusResponse.newBuilder()
                .setHeader(rpc.header())
                .setEnabled(accounts.enabled())
                .setAuthRevision(accounts.revision())
                .build();
    }

    private static Message user(Rpc rpc, Accounts accounts, Named request) {
        if (request.getName().equals(rpc.caller().getName())) accounts.requireLogin(rpc.caller());
        else accounts.requireRoot(rpc.caller());
        return RolesResponse.newBuilder()
                .setHeader(rpc.header())
                .addAllRoles(accounts.user(request.getName()).getRolesList())
                .build();
    }

    private static Message users(Rpc rpc, Accounts accounts, Nothing unused) {
        accounts.requireRoot(rpc.caller());
        return UsersResponse.newBuilder()
                .setHeader(rpc.header())
                .addAllUsers(accounts.users().keySet())
                .build();
    }

    private static Message role(Rpc rpc, Accounts accounts, RoleName request) {
        Stored.User asker = accounts.restricted(rpc.caller());
        if (asker != null && !asker.getRolesList().contains(request.getRole()))
            throw EtcdError.PERMISSION_DENIED.exception();
        Stored.Role role = accounts.role(request.getRole());
        PermissionsResponse.Builder response = PermissionsResponse.newBuilder().setHeader(rpc.header());
        if (!role.getName().equals(Accounts.ROOT))
            return response.addAllPerm(role.getPermissionsList()).build();
        return response.addPerm(Permission.newBuilder()
                        .setPermType(Permission.Type.READWRITE)
                        .setRangeEnd(Span.endOfPrefix(ByteString.EMPTY)))
                .build();
    }

    private static Message roles(Rpc rpc, Accounts accounts, Nothing unused) {
        accounts.requireRoot(rpc.caller());
        return RolesResponse.newBuilder()
                .setHeader(rpc.header())
                .addAllRoles(accounts.roles().keySet())
                .build();
    }
}
