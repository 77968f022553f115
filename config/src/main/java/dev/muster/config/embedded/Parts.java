package dev.muster.config.embedded;

import com.google.protobuf.MessageLite;
import dev.muster.config.Capacity;
import dev.muster.config.Change;
import dev.muster.config.Config;
import dev.muster.config.Dossier;
import dev.muster.config.Item;
import dev.muster.config.Namespace;
import dev.muster.config.Versions;
import dev.muster.config.format.Stored;
import java.util.ArrayList;
import java.util.List;

/** Turns batches and loads into commands that the log can take, and that apply without holding it up for long. */
final class Parts {
    private static final int MAX_BYTES = 8 << 20;
    private static final int MAX_COUNT = 10_000;

    private Parts() {}

    /** A message that is larger than a part gets one to itself. */
    static <T extends MessageLite> List<List<T>> split(List<T> messages) {
        List<List<T>> parts = new ArrayList<>();
        int first = 0;
        long bytes = 0;
        for (int i = 0; i < messages.size(); i++) {
            int size = messages.get(i).getSerializedSize();
            if (i > first && (bytes + size > MAX_BYTES || i - first == MAX_COUNT)) {
                parts.add(messages.subList(first, i));
                first = i;
                bytes = 0;
            }
            bytes += size;
        }
        if (first < messages.size()) parts.add(messages.subList(first, messages.size()));
        return parts;
    }

    /** What {@code state} still needs for the items to be true of it. */
    static List<Stored.Step> steps(List<Item> items, ConfigState state) {
        List<Stored.Step> steps = new ArrayList<>();
        for (Item item : items) {
            if (item instanceof Namespace namespace) {
                steps.add(Stored.Step.newBuilder()
                        .setNamespace(StoredFormat.encode(namespace))
                        .build());
            } else if (item instanceof Capacity capacity) {
                steps.add(Stored.Step.newBuilder()
                        .setCapacity(StoredFormat.encode(capacity))
                        .build());
            } else {
                addSteps((Dossier) item, state, steps);
            }
        }
        return steps;
    }

    /** Versions go first, because whether the key has any decides which of its changes are kept. */
    private static void addSteps(Dossier dossier, ConfigState state, List<Stored.Step> steps) {
        Versions wanted = dossier.versions();
        Versions stored = state.index().versions(wanted.key());
        Stored.Step.Builder step = Stored.Step.newBuilder().setKey(StoredFormat.encode(wanted.key()));
        for (Config version : wanted.all()) {
            if (version.sameAs(stored.named(version.grayName()))) continue;
            steps.add(step.setPut(StoredFormat.encode(version)).build());
        }
        for (Config version : stored.all()) {
            if (wanted.named(version.grayName()) == null)
                steps.add(step.setDrop(version.grayName()).build());
        }
        for (Change change : dossier.historyAfter(state.slot(wanted.key()).marks())) {
            steps.add(step.setPast(StoredFormat.encode(change)).build());
        }
    }
}
