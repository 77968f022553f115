package dev.muster.access.accounts;

import com.google.protobuf.ByteString;
import dev.muster.access.accounts.AccountChange.Bind;
import dev.muster.access.accounts.AccountChange.CreateUser;
import dev.muster.access.accounts.AccountChange.DeleteRole;
import dev.muster.access.accounts.AccountChange.DeleteUser;
import dev.muster.access.accounts.AccountChange.Grant;
import dev.muster.access.accounts.AccountChange.Load;
import dev.muster.access.accounts.AccountChange.Revoke;
import dev.muster.access.accounts.AccountChange.SetAdministrator;
import dev.muster.access.accounts.AccountChange.SetPassword;
import dev.muster.access.accounts.AccountChange.Unbind;
import dev.muster.access.accounts.Accounts.Binding;
import dev.muster.access.accounts.Accounts.Permission;
import dev.muster.access.accounts.Accounts.User;
import dev.muster.access.format.Stored;
import java.io.IOException;

/** Accounts and their changes as bytes. They hold password hashes, so only their owner may read them. */
public final class AccountFormat {
    private static final int VERSION = 1;

    private AccountFormat() {}

    public static ByteString dump(Accounts accounts) {
        return rows(accounts).toByteString();
    }

    public static Accounts parse(ByteString dump) throws IOException {
        return accounts(Stored.Rows.parseFrom(dump));
    }

    static ByteString encode(AccountChange change) {
        Stored.Command.Builder command = Stored.Command.newBuilder();
        if (change instanceof CreateUser it) command.setCreateUser(row(it.username(), it.passwordHash()));
        else if (change instanceof SetPassword it) command.setSetPassword(row(it.username(), it.passwordHash()));
        else if (change instanceof DeleteUser it) command.setDeleteUser(it.username());
        else if (change instanceof SetAdministrator it)
            command.setSetAdministrator(row(it.username(), it.passwordHash())).setOnlyIfFirst(it.onlyIfFirst());
        else if (change instanceof Bind it) command.setBind(row(it.binding()));
        else if (change instanceof Unbind it) command.setUnbind(row(it.binding()));
        else if (change instanceof DeleteRole it) command.setDeleteRole(it.role());
        else if (change instanceof Grant it) command.setGrant(row(it.permission()));
        else if (change instanceof Revoke it) command.setRevoke(row(it.permission()));
        else command.setLoad(rows(((Load) change).accounts()));
        return command.build().toByteString();
    }

    static AccountChange decode(ByteString bytes) throws IOException {
        Stored.Command it = Stored.Command.parseFrom(bytes);
        return switch (it.getChangeCase()) {
            case CREATE_USER ->
                new CreateUser(it.getCreateUser().getName(), it.getCreateUser().getPasswordHash());
            case SET_PASSWORD ->
                new SetPassword(
                        it.getSetPassword().getName(), it.getSetPassword().getPasswordHash());
            case DELETE_USER -> new DeleteUser(it.getDeleteUser());
            case SET_ADMINISTRATOR ->
                new SetAdministrator(
                        it.getSetAdministrator().getName(),
                        it.getSetAdministrator().getPasswordHash(),
                        it.getOnlyIfFirst());
            case BIND -> new Bind(binding(it.getBind()));
            case UNBIND -> new Unbind(binding(it.getUnbind()));
            case DELETE_ROLE -> new DeleteRole(it.getDeleteRole());
            case GRANT -> new Grant(permission(it.getGrant()));
            case REVOKE -> new Revoke(permission(it.getRevoke()));
            case LOAD -> new Load(accounts(it.getLoad()));
            case CHANGE_NOT_SET -> throw new IOException("an account command was written by a newer Muster");
        };
    }

    private static Stored.Rows rows(Accounts accounts) {
        Stored.Rows.Builder rows = Stored.Rows.newBuilder().setVersion(VERSION);
        for (User user : accounts.users())
            rows.addUsers(row(user.name(), user.passwordHash()).setDisabled(!user.enabled()));
        for (Binding binding : accounts.bindings()) rows.addBindings(row(binding));
        for (Permission permission : accounts.permissions()) rows.addPermissions(row(permission));
        return rows.build();
    }

    private static Accounts accounts(Stored.Rows rows) throws IOException {
        if (rows.getVersion() != VERSION)
            throw new IOException("the accounts have format " + rows.getVersion() + "; this Muster reads " + VERSION);
        return Accounts.of(
                rows.getUsersList().stream()
                        .map(row -> new User(row.getName(), row.getPasswordHash(), !row.getDisabled()))
                        .toList(),
                rows.getBindingsList().stream().map(AccountFormat::binding).toList(),
                rows.getPermissionsList().stream()
                        .map(AccountFormat::permission)
                        .toList());
    }

    private static Stored.User.Builder row(String username, String passwordHash) {
        return Stored.User.newBuilder().setName(username).setPasswordHash(passwordHash);
    }

    private static Stored.Binding.Builder row(Binding binding) {
        return Stored.Binding.newBuilder().setUsername(binding.username()).setRole(binding.role());
    }

    private static Stored.Permission.Builder row(Permission permission) {
        return Stored.Permission.newBuilder()
                .setRole(permission.role())
                .setResource(permission.resource())
                .setAction(permission.action());
    }

    private static Binding binding(Stored.Binding row) {
        return new Binding(row.getUsername(), row.getRole());
    }

    private static Permission permission(Stored.Permission row) {
        return new Permission(row.getRole(), row.getResource(), row.getAction());
    }
}
