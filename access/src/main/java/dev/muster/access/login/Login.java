package dev.muster.access.login;

import dev.muster.access.Action;
import dev.muster.access.Caller;
import dev.muster.access.Resource;
import dev.muster.access.accounts.Accounts.User;
import dev.muster.access.rights.Directory;
import dev.muster.access.rights.Rights;
import org.jspecify.annotations.Nullable;

/** A caller who has shown a password or a token. It stands for as long as the user's stored password hash stays the same. */
public final class Login implements Caller {
    private final Directory directory;
    private final User user;
    private final long expiresMs;

    Login(Directory directory, User user, long expiresMs) {
        this.directory = directory;
        this.user = user;
        this.expiresMs = expiresMs;
    }

    /** Null once the user is gone or has another password. */
    public @Nullable Rights rights() {
        Rights rights = directory.rightsOf(user.name());
        return rights != null && rights.user().passwordHash().equals(user.passwordHash()) ? rights : null;
    }

    User user() {
        return user;
    }

    long expiresMs() {
        return expiresMs;
    }

    @Override
    public String name() {
        return user.name();
    }

    @Override
    public boolean may(Action action, Resource resource) {
        Rights rights = rights();
        return rights != null && rights.allow(action, resource);
    }

    @Override
    public boolean sees(String namespace) {
        Rights rights = rights();
        return rights != null && rights.reach(namespace);
    }

    @Override
    public boolean isAdministrator() {
        Rights rights = rights();
        return rights != null && rights.isAdministrator();
    }
}
