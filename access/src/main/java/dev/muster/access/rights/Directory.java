package dev.muster.access.rights;

import dev.muster.access.accounts.AccountStore;
import dev.muster.access.accounts.Accounts;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The users' rights as they are now, worked out once for each change of the accounts. Any thread; never blocks. */
public final class Directory {
    private record Known(Accounts accounts, Map<String, Rights> rights) {}

    private final AccountStore store;
    private volatile Known known = new Known(Accounts.EMPTY, new ConcurrentHashMap<>());

    public Directory(AccountStore store) {
        this.store = store;
    }

    public AccountStore store() {
        return store;
    }

    /** Null if there is no such user, if the user is disabled, or while the accounts are not known. */
    @SuppressWarnings("ReferenceEquality") // A store keeps its object until something changes.
    public @Nullable Rights rightsOf(String username) {
        Accounts accounts = store.accounts();
        if (accounts == null) return null;
        Known current = known;
        if (current.accounts != accounts) {
            current = new Known(accounts, new ConcurrentHashMap<>());
            known = current;
        }
        Rights rights = current.rights.get(username);
        if (rights != null) return rights;
        Accounts.User user = accounts.user(username);
        if (user == null || !user.enabled()) return null;
        return current.rights.computeIfAbsent(username, same -> new Rights(accounts, user));
    }
}
