package dev.muster.server.migrate;

import dev.muster.config.Capacity;
import dev.muster.config.Change;
import dev.muster.config.ConfigKey;
import dev.muster.config.Dossier;
import dev.muster.config.Item;
import dev.muster.config.Versions;
import dev.muster.server.Printable;
import dev.muster.server.Progress;
import dev.muster.server.migrate.Ledger.Kind;
import dev.muster.server.migrate.Ledger.Thing;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes a target hold what a source holds. It keeps no record of how far it came: each run compares the two and writes
 * only the difference, which is what makes it safe to repeat. The source is only read.
 */
public final class Migration {
    private static final int NAMES_SHOWN = 20;
    private static final Set<Kind> ACCOUNTS = Set.of(Kind.USER, Kind.ROLE_BINDING, Kind.PERMISSION);

    private final Store source;
    private final Store target;
    private final Progress progress;

    public Migration(Store source, Store target, Consumer<String> out) {
        this.source = source;
        this.target = target;
        this.progress = new Progress(out);
    }

    /** Writes nothing, and throws unless the two are equal. */
    public void compare() throws IOException {
        Comparison comparison = firstLook();
        if (!comparison.isEqual()) throw new IOException("the source and the target differ." + differences(comparison));
        progress.say("The source and the target are equal.");
    }

    /**
     * Returns only if the two were found equal at the end.
     *
     * @param replace whether what the target holds otherwise may be overwritten or removed
     */
    public void run(boolean replace) throws IOException {
        Comparison before = firstLook();
        if (before.isEqual()) {
            progress.say("The source and the target are equal already; nothing was written.");
            return;
        }
        if (before.isClash()) {
            if (!before.source.hasConfigs() && before.target.hasConfigs())
                throw new IOException(
                        "nothing was written: the source has no config and the target has some; is the direction right?");
            if (!replace)
                throw new IOException("nothing was written, because the target holds other data." + clashes(before)
                        + "\nWith --replace, the source's data takes its place.");
            progress.say("Replacing what the target holds otherwise." + clashes(before));
        }
        try {
            copy(before);
        } catch (IOException e) {
            throw new IOException(
                    "the migration stopped part of the way; " + e.getMessage()
                            + "\nThe source is unchanged. Remove the cause, and run the same command again.",
                    e);
        }
        progress.say("Copied. Comparing the two again.");
        Comparison after = new Comparison(source, target, progress);
        if (!after.isEqual())
            throw new IOException("the source and the target DIFFER after the copy." + differences(after)
                    + "\nIf either was written to meanwhile, stop those writes and run this again with --replace.");
        if (after.expiredEntries > 0)
            progress.say("The target has let " + after.expiredEntries + " old history entries expire.");
        progress.say("The source and the target are equal: " + after.source + ".");
    }

    private Comparison firstLook() throws IOException {
        Comparison comparison = new Comparison(source, target, progress);
        progress.say("The source holds " + comparison.source + ".");
        progress.say("The target holds " + comparison.target + ".");
        return comparison;
    }

    /** Accounts go last: replacing them can end the logins of those who watch. */
    private void copy(Comparison plan) throws IOException {
        Set<Thing> due = Stream.of(plan.missing, plan.differing, plan.extra)
                .flatMap(List::stream)
                .collect(Collectors.toSet());
        Set<ConfigKey> keys = new HashSet<>(plan.shortHistories);
        for (Thing thing : due) if (thing.id() instanceof ConfigKey key) keys.add(key);
        Batches batches = new Batches(target);
        source.dump(Store.Sink.counting(progress, "Copying", item -> {
            if (item instanceof Dossier dossier) {
                if (keys.remove(dossier.versions().key())) batches.add(newTo(plan.target, dossier));
            } else if (Ledger.thingsIn(item).keySet().stream().anyMatch(due::contains)) {
                batches.add(item);
            }
        }));
        for (Thing thing : plan.extra) {
            if (thing.id() instanceof ConfigKey key && keys.remove(key)) batches.add(nothingUnder(key));
            else if (thing.id() instanceof Capacity.Scope scope) batches.add(Ledger.noLimits(scope));
            else if (thing.kind() == Kind.NAMESPACE)
                target.removeNamespace(thing.id().toString());
        }
        batches.flush();
        if (due.stream().anyMatch(thing -> ACCOUNTS.contains(thing.kind()))) target.replaceAccounts(source.accounts());
    }

    /** Without the history up to the last entry that the target has. */
    private static Dossier newTo(Ledger target, Dossier dossier) {
        Set<Change.Mark> known = dossier.history().stream()
                .filter(change -> target.has(dossier.versions().key(), change))
                .map(Change::mark)
                .collect(Collectors.toSet());
        return new Dossier(dossier.versions(), dossier.historyAfter(known));
    }

    private static Item nothingUnder(ConfigKey key) {
        return new Dossier(new Versions(key, null, List.of()), List.of());
    }

    private static String clashes(Comparison comparison) {
        return list("Different in the target, or deleted there", comparison.differing)
                + list("Only in the target", comparison.extra);
    }

    private static String differences(Comparison comparison) {
        return clashes(comparison)
                + list("Missing in the target", comparison.missing)
                + list(
                        "History entries are missing in the target (an embedded store keeps only muster.config.history-bytes of the older ones)",
                        comparison.shortHistories.stream().map(Ledger::describe).toList());
    }

    private static String list(String heading, Collection<?> names) {
        if (names.isEmpty()) return "";
        return names.stream()
                .map(Object::toString)
                .sorted()
                .limit(NAMES_SHOWN)
                .map(name -> "\n  " + Printable.line(name))
                .collect(Collectors.joining(
                        "",
                        "\n" + heading + ":",
                        names.size() > NAMES_SHOWN ? "\n  and " + (names.size() - NAMES_SHOWN) + " more" : ""));
    }
}
