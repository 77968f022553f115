package dev.muster.config.embedded;

import dev.muster.config.Change;
import dev.muster.config.Config;
import dev.muster.config.format.Stored;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes and reads a {@link ConfigState} in the snapshot layout that {@code stored_config.proto} describes. */
final class ConfigImage {
    private static final int FORMAT_VERSION = 1;

    private ConfigImage() {}

    static void write(ConfigState state, OutputStream out) throws IOException {
        out.write(FORMAT_VERSION);
        Stored.Head.newBuilder().setLastChangeId(state.lastChangeId()).build().writeDelimitedTo(out);
        for (Slot slot : state.slots().values()) {
            Config previous = null;
            for (Change change : slot.spare().values()) {
                previous = write(slot, previous, change.config(), StoredFormat.encode(change, true), out);
            }
            for (Change change : slot.kept()) {
                previous = write(slot, previous, change.config(), StoredFormat.encode(change, false), out);
            }
            Config current = slot.current();
            if (current != null) write(slot, previous, current, null, out);
        }
    }

    private static Config write(
            Slot slot, @Nullable Config previous, Config version, Stored.@Nullable Change change, OutputStream out)
            throws IOException {
        Stored.Item.Builder item = Stored.Item.newBuilder();
        if (previous == null) item.setKey(StoredFormat.encode(slot.key()));
        if (!version.equals(previous)) item.setVersion(StoredFormat.encode(version));
        if (change != null) item.setChange(change);
        item.build().writeDelimitedTo(out);
        return version;
    }

    static ConfigState read(InputStream in) throws IOException {
        int format = in.read();
        if (format != FORMAT_VERSION) {
            throw new IOException("config data has format " + format + "; this Muster reads " + FORMAT_VERSION);
        }
        ConfigState state = ConfigState.empty(Stored.Head.parseDelimitedFrom(in).getLastChangeId());
        Stored.Item item = Stored.Item.parseDelimitedFrom(in);
        while (item != null) {
            Slot empty = Slot.empty(StoredFormat.decode(item.getKey()));
            List<Change> spare = new ArrayList<>();
            List<Change> kept = new ArrayList<>();
            Config version = null;
            Config current = null;
            do {
                if (version == null || item.hasVersion()) version = StoredFormat.decode(item.getVersion());
                if (item.hasChange()) {
                    (item.getChange().getSpare() ? spare : kept).add(StoredFormat.decode(item.getChange(), version));
                } else {
                    current = version;
                }
                item = Stored.Item.parseDelimitedFrom(in);
            } while (item != null && !item.hasKey());
            Slot slot = new Slot(empty.key(), current, List.copyOf(kept), empty.spare());
            state = state.replace(empty, slot, spare, state.lastChangeId());
        }
        return state;
    }
}
