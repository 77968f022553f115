package dev.muster.nacos.grpc;

import dev.muster.access.accounts.Accounts;
import dev.muster.access.login.Login;
import dev.muster.access.rights.Directory;
import dev.muster.access.rights.Rights;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Subscriptions and instances outlast the request that was checked, so this takes them away when their user's rights go.
 * One event loop.
 */
@SuppressWarnings("ReferenceEquality") // Accounts and rights are replaced when they change.
final class Revocations {
    /** What one user has had on one connection. */
    private static final class Held {
        final Set<Rights.Right> used = new HashSet<>();
        Rights latest;

        Held(Rights rights) {
            latest = rights;
            used.addAll(rights.all());
        }
    }

    private static final class Standing {
        final Session session;
        final Map<String, Held> byUser = new HashMap<>();
        /** Its watches were dropped, which the client does not know. */
        boolean muted;

        boolean loggedInAgain;

        Standing(Session session) {
            this.session = session;
        }
    }

    private final Directory directory;
    private final Map<Client, Standing> standings = new HashMap<>();
    private @Nullable Accounts reviewed;

    Revocations(Directory directory) {
        this.directory = directory;
    }

    /** Before each request that has a login. */
    void saw(Client client, Session session, Login login) {
        Standing standing = standings.get(client);
        if (standing == null || standing.session != session) {
            standing = new Standing(session);
            standings.put(client, standing);
        }
        Rights rights = login.rights();
        if (rights == null) return;
        Held held = standing.byUser.get(login.name());
        if (held == null) {
            standing.byUser.put(login.name(), new Held(rights));
        } else if (held.latest != rights) {
            held.latest = rights;
            held.used.addAll(rights.all());
        }
        if (standing.muted) {
            standing.loggedInAgain = true;
            reviewed = null;
        }
    }

    void forget(Client client) {
        standings.remove(client);
    }

    /** About once a second. */
    void review() {
        Accounts accounts = directory.store().accounts();
        if (accounts == null || accounts == reviewed) return;
        reviewed = accounts;
        for (Client client : List.copyOf(standings.keySet())) {
            Standing standing = standings.get(client);
            if (standing != null && client.session() == standing.session) review(client, standing);
        }
    }

    /**
     * A client that is sent away connects again and repeats what it had, which is then checked afresh. One with an old
     * password could repeat nothing, so its instances stay: a new password must not empty the registry.
     */
    private void review(Client client, Standing standing) {
        boolean lostRights = false;
        for (Map.Entry<String, Held> user : standing.byUser.entrySet()) {
            Rights now = directory.rightsOf(user.getKey());
            Held held = user.getValue();
            if (now == null) {
                client.endSession();
                return;
            }
            lostRights |= !now.all().containsAll(held.used);
            standing.muted |= !now.user().equals(held.latest.user());
        }
        if (lostRights || standing.loggedInAgain) client.sendAway();
        else if (standing.muted) standing.session.unwatchAll();
    }
}
