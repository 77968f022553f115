package dev.muster.config.embedded;

import dev.muster.config.Change;
import dev.muster.config.Config;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigKey;
import dev.muster.config.format.Stored;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes and reads a {@link ConfigState} in the snapshot layout that {@code stored_config.proto} describes. */
final class ConfigImage {
    private static final int NEWEST_FORMAT = 2;

    private ConfigImage() {}

    static void write(ConfigState state, OutputStream out) throws IOException {
        ConfigIndex index = state.index();
        out.write(format(state));
        Stored.Head.Builder head = Stored.Head.newBuilder().setLastChangeId(state.lastId());
        index.namespaces().values().forEach(namespace -> head.addNamespaces(StoredFormat.encode(namespace)));
        index.capacities().values().forEach(capacity -> head.addCapacities(StoredFormat.encode(capacity)));
        head.build().writeDelimitedTo(out);
        for (ConfigKey key : state.keys()) {
            Slot slot = state.slot(key);
            Config previous = null;
            for (Change change : slot.spare().values()) {
                previous = write(key, previous, change.config(), StoredFormat.encode(change, true), out);
            }
            for (Change change : slot.kept()) {
                previous = write(key, previous, change.config(), StoredFormat.encode(change, false), out);
            }
            for (Config current : index.versions(key).all()) previous = write(key, previous, current, null, out);
        }
    }

    /** The oldest that can hold the state, so that a member that is not upgraded yet can install the snapshot. */
    private static int format(ConfigState state) {
        ConfigIndex index = state.index();
        boolean plain = index.grays().isEmpty()
                && index.namespaces().isEmpty()
                && index.capacities().isEmpty()
                && state.slots().values().stream()
                        .flatMap(Slot::oldestFirst)
                        .allMatch(change -> change.config().gray() == null);
        return plain ? 1 : NEWEST_FORMAT;
    }

    private static Config write(
            ConfigKey key, @Nullable Config previous, Config version, Stored.@Nullable Change change, OutputStream out)
            throws IOException {
        Stored.Item.Builder item = Stored.Item.newBuilder();
        if (previous == null) item.setKey(StoredFormat.encode(key));
        if (!version.equals(previous)) item.setVersion(StoredFormat.encode(version));
        if (change != null) item.setChange(change);
        item.build().writeDelimitedTo(out);
        return version;
    }

    static ConfigState read(InputStream in) throws IOException {
        int format = in.read();
        if (format < 1 || format > NEWEST_FORMAT) {
            throw new IOException("config data has format " + format + "; this Muster reads up to " + NEWEST_FORMAT);
        }
        ConfigState state = start(Stored.Head.parseDelimitedFrom(in));
        Stored.Item item = Stored.Item.parseDelimitedFrom(in);
        while (item != null) {
            Slot slot = Slot.empty(StoredFormat.decode(item.getKey()));
            List<Change> spare = new ArrayList<>();
            List<Change> kept = new ArrayList<>();
            Config version = null;
            do {
                if (version == null || item.hasVersion()) version = StoredFormat.decode(item.getVersion());
                if (item.hasChange()) {
                    (item.getChange().getSpare() ? spare : kept).add(StoredFormat.decode(item.getChange(), version));
                } else {
                    state = state.put(slot.key(), version.grayName(), version);
                }
                item = Stored.Item.parseDelimitedFrom(in);
            } while (item != null && !item.hasKey());
            state = state.replace(slot, kept, spare);
        }
        return state;
    }

    private static ConfigState start(Stored.Head head) {
        ConfigIndex index = ConfigIndex.EMPTY;
        for (Stored.Namespace namespace : head.getNamespacesList()) index = index.with(StoredFormat.decode(namespace));
        for (Stored.Capacity capacity : head.getCapacitiesList()) index = index.with(StoredFormat.decode(capacity));
        return ConfigState.EMPTY.with(index).withLastId(head.getLastChangeId());
    }
}
