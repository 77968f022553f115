package dev.muster.server.migrate;

import dev.muster.config.Change;
import dev.muster.config.Dossier;
import dev.muster.config.Item;
import dev.muster.server.Printable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Loads items in batches that are quick to write, so that the source, which waits meanwhile, does not give up. */
final class Batches {
    private static final int MAX_ROWS = 1000;
    private static final int MAX_BYTES = 4 << 20;

    private final Store target;
    private final List<Item> batch = new ArrayList<>();
    private int rows;
    private long bytes;

    Batches(Store target) {
        this.target = target;
    }

    /** A long history is cut between batches, and each piece goes with the versions. */
    void add(Item item) throws IOException {
        rows++;
        if (item instanceof Dossier dossier) {
            bytes += dossier.versions().all().stream()
                    .mapToLong(version -> version.content().size())
                    .sum();
            List<Change> history = dossier.history();
            int first = 0;
            for (int i = 0; i < history.size(); i++) {
                if (isFull() && i > first && isCut(history.get(i - 1), history.get(i))) {
                    batch.add(new Dossier(dossier.versions(), history.subList(first, i)));
                    flush();
                    first = i;
                }
                rows++;
                bytes += history.get(i).config().content().size();
            }
            batch.add(new Dossier(dossier.versions(), history.subList(first, history.size())));
        } else {
            batch.add(item);
        }
        if (isFull()) flush();
    }

    void flush() throws IOException {
        try {
            if (!batch.isEmpty()) target.load(List.copyOf(batch));
        } catch (IOException refusedAsAWhole) {
            for (Item item : batch) loadAlone(item);
        }
        batch.clear();
        rows = 0;
        bytes = 0;
    }

    /** A store that cannot hold a value does not say whose it is. */
    private void loadAlone(Item item) throws IOException {
        try {
            target.load(List.of(item));
        } catch (IOException e) {
            Object name = item instanceof Dossier dossier
                    ? Ledger.describe(dossier.versions().key())
                    : item;
            throw new IOException("at " + Printable.line(name.toString()) + ", " + e.getMessage(), e);
        }
    }

    private boolean isFull() {
        return rows >= MAX_ROWS || bytes >= MAX_BYTES;
    }

    /** Changes of one second can have the same mark, and a load would take the later ones for repeats. */
    private boolean isCut(Change before, Change after) {
        return before.mark().second() != after.mark().second() || bytes >= 4L * MAX_BYTES;
    }
}
