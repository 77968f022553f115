package dev.muster.nacos.grpc.fuzzy;

import dev.muster.access.Resource;
import dev.muster.nacos.grpc.fuzzy.Directory.Presence;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one client holds for one pattern, and what it must be told next. It keeps keys to look at again, not events, so a
 * slow client's backlog is bounded. It owns no thread or clock.
 */
public final class Matches {
    public static final int LIMIT = 500;

    /** A client can hold more than it was sent here: it files a push under each of its patterns that fits. */
    private static final int MAX_HELD = 4 * LIMIT;

    private final Function<Resource, Presence> presence;
    private final Set<Resource> held = new HashSet<>();

    /** Sent, but missing from the client's last report. */
    private final Set<Resource> lacking = new HashSet<>();

    private final Set<Resource> toCheck = new LinkedHashSet<>();
    private final Set<Resource> unsure = new HashSet<>();
    private @Nullable List<Resource> found;
    private boolean initializing;
    private boolean owesComplete;
    private boolean overflowed;
    private boolean wantsScan;

    /** A key that the client may not read is absent. */
    Matches(Function<Resource, Presence> presence) {
        this.presence = presence;
    }

    /** The client says what it holds. A push may have crossed that, so nothing that was sent is forgotten. */
    void reported(Collection<Resource> keys, boolean isInitializing) {
        initializing |= isInitializing;
        lacking.addAll(held);
        for (Resource key : keys) {
            lacking.remove(key);
            if (held.size() < MAX_HELD) held.add(key);
        }
    }

    /** Takes the first matches of a scan, of which there may be one more than the limit. */
    void scanned(List<Resource> matches) {
        found = matches;
        overflowed = matches.size() > LIMIT;
        toCheck.addAll(held);
    }

    void changed(Resource key) {
        if (toCheck.size() < MAX_HELD) toCheck.add(key);
        else wantsScan = true;
    }

    /** Whether a scan should start now, because changes were dropped or there is room for what was left out. */
    boolean takeScanWish() {
        boolean wish = wantsScan;
        wantsScan = false;
        return wish;
    }

    boolean isUnsure() {
        return !unsure.isEmpty();
    }

    void checkUnsureAgain() {
        toCheck.addAll(unsure);
        unsure.clear();
    }

    /** Null if the client is up to date. What is returned counts as delivered. */
    @Nullable
    Notice next() {
        if (owesComplete) {
            owesComplete = false;
            return new Notice(Notice.Kind.COMPLETE, List.of());
        }
        // Removals come first, because they make room for the batch.
        for (Iterator<Resource> keys = toCheck.iterator(); keys.hasNext(); ) {
            Resource key = keys.next();
            keys.remove();
            Presence now = presence.apply(key);
            if (now == Presence.PRESENT) {
                if (!held.contains(key) && hold(key)) return new Notice(Notice.Kind.ADDED, List.of(key));
            } else if (now == Presence.UNSURE) {
                if (held.contains(key)) unsure.add(key);
            } else if (held.remove(key)) {
                lacking.remove(key);
                wantsScan |= overflowed;
                return new Notice(Notice.Kind.REMOVED, List.of(key));
            }
        }
        return found == null ? null : batch(found);
    }

    private @Nullable Notice batch(List<Resource> matches) {
        List<Resource> news = new ArrayList<>();
        for (Resource key : matches) {
            if (presence.apply(key) != Presence.PRESENT) wantsScan |= overflowed;
            else if (held.contains(key) ? lacking.remove(key) : hold(key)) news.add(key);
        }
        found = null;
        owesComplete = initializing;
        initializing = false;
        if (news.isEmpty()) return next();
        return new Notice(owesComplete ? Notice.Kind.FIRST_BATCH : Notice.Kind.LATER_BATCH, news);
    }

    private boolean hold(Resource key) {
        if (held.size() < LIMIT) return held.add(key);
        overflowed = true;
        return false;
    }
}
