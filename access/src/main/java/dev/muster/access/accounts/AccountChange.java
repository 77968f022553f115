package dev.muster.access.accounts;

import static dev.muster.access.accounts.Accounts.ADMIN_ROLE;

import dev.muster.access.accounts.Accounts.Binding;
import dev.muster.access.accounts.Accounts.Permission;
import dev.muster.access.accounts.Accounts.User;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** A change to the accounts, with its rules. Every store applies the same ones, and so does every replica of the log. */
public sealed interface AccountChange {
    /** The most users, the most role bindings and the most permissions that can be created. */
    int MAX_ROWS = 50_000;

    /** Throws {@link AccountException}. */
    Accounts applyTo(Accounts before);

    record CreateUser(String username, String passwordHash) implements AccountChange {
        @Override
        public Accounts applyTo(Accounts before) {
            if (before.user(username) != null) throw new AccountException("user '" + username + "' already exists");
            refuseOtherCase("user", username, before.users().stream().map(User::name));
            checkRoom("users", before.users());
            // Nacos leaves the roles of a deleted user behind, and a newcomer must not inherit them.
            return before.minus(List.of(), before.bindingsOf(username), List.of())
                    .plus(List.of(new User(username, passwordHash, true)), List.of(), List.of());
        }
    }

    record SetPassword(String username, String passwordHash) implements AccountChange {
        @Override
        public Accounts applyTo(Accounts before) {
            User user =
                    new User(username, passwordHash, existing(before, username).enabled());
            return before.plus(List.of(user), List.of(), List.of());
        }
    }

    record DeleteUser(String username) implements AccountChange {
        @Override
        public Accounts applyTo(Accounts before) {
            if (before.isAdministrator(username))
                throw new AccountException("'" + username + "' is an administrator, and cannot be deleted");
            return before.minus(List.of(username), before.bindingsOf(username), List.of());
        }
    }

    /**
     * Makes a user an administrator with this password, whether or not the user exists.
     *
     * @param onlyIfFirst refuse if there is an administrator, so that one of several nodes wins
     */
    record SetAdministrator(String username, String passwordHash, boolean onlyIfFirst) implements AccountChange {
        @Override
        public Accounts applyTo(Accounts before) {
            if (onlyIfFirst && before.hasAdministrator())
                throw new AccountException("there is an administrator already");
            refuseOtherCase("user", username, before.users().stream().map(User::name));
            return before.plus(
                    List.of(new User(username, passwordHash, true)),
                    List.of(new Binding(username, ADMIN_ROLE)),
                    List.of());
        }
    }

    record Bind(Binding binding) implements AccountChange {
        @Override
        public Accounts applyTo(Accounts before) {
            String role = binding.role();
            refuseAdminRole(role, "granted");
            String username = existing(before, binding.username()).name();
            if (before.bindings().contains(binding))
                throw new AccountException("user '" + username + "' already has the role '" + role + "'");
            refuseOtherCase("role", role, roles(before));
            checkRoom("role bindings", before.bindings());
            return before.plus(List.of(), List.of(binding), List.of());
        }
    }

    /** The role keeps its permissions, also if nobody else has it. */
    record Unbind(Binding binding) implements AccountChange {
        @Override
        public Accounts applyTo(Accounts before) {
            refuseAdminRole(binding.role(), "taken away");
            return before.minus(List.of(), List.of(binding), List.of());
        }
    }

    /** Takes the role from everybody, and deletes its permissions. */
    record DeleteRole(String role) implements AccountChange {
        @Override
        public Accounts applyTo(Accounts before) {
            refuseAdminRole(role, "deleted");
            List<Binding> holders = before.bindings().stream()
                    .filter(binding -> binding.role().equals(role))
                    .toList();
            return before.minus(List.of(), holders, before.permissionsOf(role));
        }
    }

    record Grant(Permission permission) implements AccountChange {
        @Override
        public Accounts applyTo(Accounts before) {
            if (roles(before).noneMatch(permission.role()::equals))
                throw new AccountException("there is no role '" + permission.role() + "'; give it to a user first");
            if (before.permissions().contains(permission))
                throw new AccountException("role '" + permission.role() + "' already has this permission");
            checkRoom("permissions", before.permissions());
            return before.plus(List.of(), List.of(), List.of(permission));
        }
    }

    record Revoke(Permission permission) implements AccountChange {
        @Override
        public Accounts applyTo(Accounts before) {
            return before.minus(List.of(), List.of(), List.of(permission));
        }
    }

    /** Replaces all accounts with those of another store. */
    record Load(Accounts accounts) implements AccountChange {
        @Override
        public Accounts applyTo(Accounts before) {
            return accounts;
        }
    }

    private static User existing(Accounts accounts, String username) {
        User user = accounts.user(username);
        if (user == null) throw new AccountException("there is no user '" + username + "'");
        return user;
    }

    private static Stream<String> roles(Accounts accounts) {
        return accounts.bindings().stream().map(Binding::role);
    }

    private static void refuseAdminRole(String role, String deed) {
        if (role.equalsIgnoreCase(ADMIN_ROLE)) throw new AccountException(ADMIN_ROLE + " cannot be " + deed);
    }

    /** MySQL would take the two for one name. */
    private static void refuseOtherCase(String kind, String name, Stream<String> taken) {
        taken.filter(other -> other.equalsIgnoreCase(name) && !other.equals(name))
                .findAny()
                .ifPresent(other -> {
                    throw new AccountException(
                            "'" + name + "' differs only in letter case from the " + kind + " '" + other + "'");
                });
    }

    private static void checkRoom(String what, Collection<?> rows) {
        if (rows.size() >= MAX_ROWS) throw new AccountException("there can be at most " + MAX_ROWS + " " + what);
    }
}
