package dev.muster.config.embedded;

import dev.muster.config.Capacity;
import dev.muster.config.Config;
import dev.muster.config.Dossier;
import dev.muster.config.Item;
import dev.muster.config.Namespace;
import dev.muster.config.Versions;
import dev.muster.config.format.Stored;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Items one after another in a stream or file, with nothing lost. The stream's owner says where it ends. */
public final class ItemFormat {
    private ItemFormat() {}

    public static void write(Item item, OutputStream out) throws IOException {
        Stored.Parcel.Builder parcel = Stored.Parcel.newBuilder();
        if (item instanceof Namespace namespace) parcel.setNamespace(StoredFormat.encode(namespace));
        else if (item instanceof Capacity capacity) parcel.setCapacity(StoredFormat.encode(capacity));
        else parcel.setDossier(encode((Dossier) item));
        parcel.build().writeDelimitedTo(out);
    }

    /** Null at the end of the stream. */
    public static @Nullable Item read(InputStream in) throws IOException {
        Stored.Parcel parcel = Stored.Parcel.parseDelimitedFrom(in);
        if (parcel == null) return null;
        return switch (parcel.getItemCase()) {
            case NAMESPACE -> StoredFormat.decode(parcel.getNamespace());
            case CAPACITY -> StoredFormat.decode(parcel.getCapacity());
            case DOSSIER -> decode(parcel.getDossier());
            case ITEM_NOT_SET -> throw new IOException("config data is damaged, or was written by a newer Muster");
        };
    }

    private static Stored.Dossier.Builder encode(Dossier dossier) {
        Stored.Dossier.Builder stored = Stored.Dossier.newBuilder()
                .setKey(StoredFormat.encode(dossier.versions().key()));
        dossier.versions().all().forEach(version -> stored.addVersions(StoredFormat.encode(version)));
        dossier.history().forEach(change -> stored.addHistory(StoredFormat.encode(change)));
        return stored;
    }

    private static Dossier decode(Stored.Dossier stored) {
        Versions versions =
                new Versions(Slot.empty(StoredFormat.decode(stored.getKey())).key(), null, List.of());
        for (Stored.Version one : stored.getVersionsList()) {
            Config version = StoredFormat.decode(one);
            versions = versions.with(version.grayName(), version);
        }
        return new Dossier(
                versions,
                stored.getHistoryList().stream().map(StoredFormat::decode).toList());
    }
}
