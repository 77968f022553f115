package dev.muster.access.accounts;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.PSortedSet;
import org.pcollections.TreePMap;
import org.pcollections.TreePSet;

/** All accounts at one moment, as the rows of Nacos's three tables. Immutable. Names are case-sensitive. */
public final class Accounts {
    /** Allows everything. */
    public static final String ADMIN_ROLE = "ROLE_ADMIN";

    public static final Accounts EMPTY = new Accounts(
            TreePMap.empty(),
            TreePSet.empty(Comparator.comparing(Binding::username).thenComparing(Binding::role)),
            TreePSet.empty(Comparator.comparing(Permission::role)
                    .thenComparing(Permission::resource)
                    .thenComparing(Permission::action)));

    /** The hash is in bcrypt's text form. */
    public record User(String name, String passwordHash, boolean enabled) {
        @Override
        public String toString() {
            return name;
        }
    }

    /** A user has a role. A role exists for as long as somebody has it. */
    public record Binding(String username, String role) {}

    /** The action is {@code r}, {@code w} or {@code rw}. */
    public record Permission(String role, String resource, String action) {}

    private final PSortedMap<String, User> users;
    private final PSortedSet<Binding> bindings;
    private final PSortedSet<Permission> permissions;

    private Accounts(PSortedMap<String, User> users, PSortedSet<Binding> bindings, PSortedSet<Permission> permissions) {
        this.users = users;
        this.bindings = bindings;
        this.permissions = permissions;
    }

    /** Takes the rows as they are, also those that refer to nothing. */
    public static Accounts of(
            Collection<User> users, Collection<Binding> bindings, Collection<Permission> permissions) {
        return EMPTY.plus(users, bindings, permissions);
    }

    public @Nullable User user(String name) {
        return users.get(name);
    }

    /** In the order of their names. */
    public Collection<User> users() {
        return users.values();
    }

    public Set<Binding> bindings() {
        return bindings;
    }

    public Set<Permission> permissions() {
        return permissions;
    }

    public List<Binding> bindingsOf(String username) {
        return bindings.tailSet(new Binding(username, "")).stream()
                .takeWhile(binding -> binding.username.equals(username))
                .toList();
    }

    public List<Permission> permissionsOf(String role) {
        return permissions.tailSet(new Permission(role, "", "")).stream()
                .takeWhile(permission -> permission.role.equals(role))
                .toList();
    }

    public boolean isAdministrator(String username) {
        return bindings.contains(new Binding(username, ADMIN_ROLE));
    }

    public boolean hasAdministrator() {
        return users.keySet().stream().anyMatch(this::isAdministrator);
    }

    /** A user takes the place of one with the same name. */
    Accounts plus(
            Collection<User> moreUsers, Collection<Binding> moreBindings, Collection<Permission> morePermissions) {
        PSortedMap<String, User> all = users;
        for (User user : moreUsers) all = all.plus(user.name, user);
        return new Accounts(all, bindings.plusAll(moreBindings), permissions.plusAll(morePermissions));
    }

    Accounts minus(Collection<String> usernames, Collection<Binding> lostBindings, Collection<Permission> lost) {
        return new Accounts(users.minusAll(usernames), bindings.minusAll(lostBindings), permissions.minusAll(lost));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Accounts that
                && users.equals(that.users)
                && bindings.equals(that.bindings)
                && permissions.equals(that.permissions);
    }

    @Override
    public int hashCode() {
        return List.of(users, bindings, permissions).hashCode();
    }
}
