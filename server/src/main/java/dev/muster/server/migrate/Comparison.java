package dev.muster.server.migrate;

import dev.muster.access.accounts.Accounts;
import dev.muster.config.Change;
import dev.muster.config.ConfigKey;
import dev.muster.config.Dossier;
import dev.muster.config.Item;
import dev.muster.config.embedded.StoreLimits;
import dev.muster.server.Progress;
import dev.muster.server.migrate.Ledger.Thing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How a target differs from a source, by one reading of each. History that only the target has is no difference, because
 * a migration never removes any.
 */
final class Comparison {
    final Ledger source = new Ledger();
    final Ledger target = new Ledger();

    /** What the target lacks, and can be given at no loss. */
    final List<Thing> missing = new ArrayList<>();

    /** What the target has otherwise, or has deleted since. */
    final List<Thing> differing = new ArrayList<>();

    /** What only the target has. */
    final List<Thing> extra = new ArrayList<>();

    /** The keys of which the target lacks a history entry that has not expired. */
    final Set<ConfigKey> shortHistories = new HashSet<>();

    /** The other history entries that it lacks. */
    long expiredEntries;

    private final Map<Thing, Long> deletionsInTarget = new HashMap<>();
    private final long expiredBeforeMs = System.currentTimeMillis() - StoreLimits.HISTORY.toMillis();

    /** A source with no user leaves the target's accounts out of it, so that a node is never left with no administrator. */
    Comparison(Store from, Store to, Progress progress) throws IOException {
        to.dump(Store.Sink.counting(progress, "Reading the target", this::addOfTarget));
        from.dump(Store.Sink.counting(progress, "Reading the source", this::addOfSource));
        Accounts accounts = from.accounts();
        if (!accounts.users().isEmpty()) {
            source.add(accounts);
            target.add(to.accounts());
        }
        source.things().forEach((thing, fingerprint) -> {
            Long held = target.things().get(thing);
            if (held == null) (deletedInTarget(thing) ? differing : missing).add(thing);
            else if (!held.equals(fingerprint)) differing.add(thing);
        });
        for (Thing thing : target.things().keySet()) if (!source.things().containsKey(thing)) extra.add(thing);
    }

    boolean isClash() {
        return !differing.isEmpty() || !extra.isEmpty();
    }

    boolean isEqual() {
        return !isClash() && missing.isEmpty() && shortHistories.isEmpty();
    }

    private void addOfTarget(Item item) {
        target.add(item);
        if (!(item instanceof Dossier dossier)) return;
        for (Change change : dossier.history()) {
            if (change.kind() == Change.Kind.DELETE)
                deletionsInTarget.put(Thing.of(dossier.versions().key(), change.config()), Ledger.fingerprint(change));
        }
    }

    private void addOfSource(Item item) {
        source.add(item);
        if (!(item instanceof Dossier dossier)) return;
        ConfigKey key = dossier.versions().key();
        List<Change> history = dossier.history();
        int firstKept = history.size() - (dossier.versions().isEmpty() ? 0 : StoreLimits.KEPT_CHANGES);
        for (int i = 0; i < history.size(); i++) {
            if (target.has(key, history.get(i))) continue;
            if (i >= firstKept || history.get(i).timeMs() >= expiredBeforeMs) shortHistories.add(key);
            else expiredEntries++;
        }
    }

    /** A deletion that the source knows of was followed there by a new version. */
    private boolean deletedInTarget(Thing thing) {
        Long deletion = deletionsInTarget.get(thing);
        return deletion != null && !source.has((ConfigKey) thing.id(), deletion);
    }
}
