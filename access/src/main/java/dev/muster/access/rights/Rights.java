package dev.muster.access.rights;

import dev.muster.access.Action;
import dev.muster.access.Resource;
import dev.muster.access.accounts.Accounts;
import dev.muster.access.accounts.Accounts.Binding;
import dev.muster.access.accounts.Accounts.Permission;
import dev.muster.access.accounts.Accounts.User;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What one user may do at one moment. Immutable. */
public final class Rights {
    /** One action on whatever matches a pattern. Writing does not include reading. */
    public record Right(String resource, Action action) {}

    private final User user;
    private final boolean administrator;
    private final Set<Right> all = new LinkedHashSet<>();
    private final List<ResourcePattern> readable = new ArrayList<>();
    private final List<ResourcePattern> writable = new ArrayList<>();

    Rights(Accounts accounts, User user) {
        this.user = user;
        this.administrator = accounts.isAdministrator(user.name());
        if (administrator) add("*:*:*", "rw");
        for (Binding binding : accounts.bindingsOf(user.name())) {
            for (Permission permission : accounts.permissionsOf(binding.role()))
                add(permission.resource(), permission.action());
        }
    }

    private void add(String resource, String actions) {
        ResourcePattern pattern = ResourcePattern.parse(resource);
        if (pattern == null) return;
        if (actions.contains("r") && all.add(new Right(resource, Action.READ))) readable.add(pattern);
        if (actions.contains("w") && all.add(new Right(resource, Action.WRITE))) writable.add(pattern);
    }

    public User user() {
        return user;
    }

    public boolean isAdministrator() {
        return administrator;
    }

    public Set<Right> all() {
        return Collections.unmodifiableSet(all);
    }

    public boolean allow(Action action, Resource resource) {
        for (ResourcePattern pattern : action == Action.READ ? readable : writable) {
            if (pattern.matches(resource)) return true;
        }
        return false;
    }

    public boolean reach(String namespace) {
        return readable.stream().anyMatch(pattern -> pattern.reaches(namespace))
                || writable.stream().anyMatch(pattern -> pattern.reaches(namespace));
    }
}
