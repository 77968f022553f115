package dev.muster.sql.copy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import dev.muster.access.accounts.AccountFormat;
import dev.muster.access.accounts.Accounts;
import dev.muster.config.Config;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigKey;
import dev.muster.config.Versions;
import dev.muster.config.embedded.StoredFormat;
import dev.muster.config.format.Stored;
import dev.muster.sql.format.Format;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/** The local copy's file: a header, and then records, each after its length, that length's checksum, and its own. */
final class CopyFormat {
    private static final String HEADER = "muster database copy 1\n";
    private static final int FRAME_BYTES = 12;

    private CopyFormat() {}

    static void writeHeader(DataOutputStream out) throws IOException {
        out.write(HEADER.getBytes(US_ASCII));
    }

    static void write(DataOutputStream out, Mirror.Entry entry) throws IOException {
        Format.Entry.Builder stored = Format.Entry.newBuilder()
                .setKey(StoredFormat.encode(entry.versions().key()).toByteString())
                .setFormalChecksum(entry.formalSum())
                .setVariantsChecksum(entry.variantsSum());
        for (Config version : entry.versions().all())
            stored.addVersions(StoredFormat.encode(version).toByteString());
        write(out, Format.Record.newBuilder().setEntry(stored));
    }

    static void writeCatalog(DataOutputStream out, ConfigIndex index) throws IOException {
        Format.Catalog.Builder catalog = Format.Catalog.newBuilder();
        index.namespaces()
                .values()
                .forEach(one -> catalog.addNamespaces(StoredFormat.encode(one).toByteString()));
        index.capacities()
                .values()
                .forEach(one -> catalog.addCapacities(StoredFormat.encode(one).toByteString()));
        write(out, Format.Record.newBuilder().setCatalog(catalog));
    }

    static void write(DataOutputStream out, Accounts accounts) throws IOException {
        write(out, Format.Record.newBuilder().setAccounts(AccountFormat.dump(accounts)));
    }

    /**
     * Fills the mirror, and returns the length of the whole records: a crash may have cut off the last. After damage
     * anywhere else it throws and leaves the mirror alone, because what came before may have been replaced since.
     */
    static long read(Path file, Mirror mirror) throws IOException {
        long size = Files.size(file);
        long whole = HEADER.length();
        Map<ConfigKey, Mirror.Entry> entries = new HashMap<>();
        ConfigIndex catalog = ConfigIndex.EMPTY;
        Accounts accounts = null;
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 1 << 16))) {
            if (!Arrays.equals(in.readNBytes(HEADER.length()), HEADER.getBytes(US_ASCII))) {
                throw new IOException("it is damaged, or was written by a newer Muster");
            }
            while (size - whole >= FRAME_BYTES) {
                int length = in.readInt();
                boolean framed = in.readInt() == checksum(length) && length >= 0;
                int checksum = in.readInt();
                if (framed && length > size - whole - FRAME_BYTES) break;
                byte[] bytes = new byte[framed ? length : 0];
                in.readFully(bytes);
                if (!framed || checksum != checksum(bytes)) {
                    if (onlyZerosFollow(in)) break;
                    throw new IOException("it is damaged at byte " + whole);
                }
                Format.Record record = Format.Record.parseFrom(bytes);
                if (record.hasEntry()) {
                    Mirror.Entry entry = decode(record.getEntry());
                    entries.put(entry.versions().key(), entry);
                }
                if (record.hasCatalog()) catalog = decode(record.getCatalog());
                if (record.hasAccounts()) accounts = AccountFormat.parse(record.getAccounts());
                whole += FRAME_BYTES + length;
            }
        }
        mirror.put(List.copyOf(entries.values()));
        mirror.putCatalog(catalog);
        if (accounts != null) mirror.put(accounts);
        return whole;
    }

    /** After a power cut, blocks that were never written read as zeros. */
    private static boolean onlyZerosFollow(DataInputStream in) throws IOException {
        int next = in.read();
        while (next == 0) next = in.read();
        return next < 0;
    }

    private static void write(DataOutputStream out, Format.Record.Builder record) throws IOException {
        byte[] bytes = record.build().toByteArray();
        out.writeInt(bytes.length);
        out.writeInt(checksum(bytes.length));
        out.writeInt(checksum(bytes));
        out.write(bytes);
    }

    private static Mirror.Entry decode(Format.Entry entry) throws IOException {
        ConfigKey key = StoredFormat.decode(Stored.Key.parseFrom(entry.getKey()));
        Versions versions = new Versions(
                new ConfigKey(key.namespace().intern(), key.group().intern(), key.dataId()), null, List.of());
        for (ByteString bytes : entry.getVersionsList()) {
            Config version = StoredFormat.decode(Stored.Version.parseFrom(bytes));
            versions = versions.with(version.grayName(), version);
        }
        return new Mirror.Entry(versions, entry.getFormalChecksum(), entry.getVariantsChecksum());
    }

    private static ConfigIndex decode(Format.Catalog catalog) throws IOException {
        ConfigIndex index = ConfigIndex.EMPTY;
        for (ByteString bytes : catalog.getNamespacesList())
            index = index.with(StoredFormat.decode(Stored.Namespace.parseFrom(bytes)));
        for (ByteString bytes : catalog.getCapacitiesList())
            index = index.with(StoredFormat.decode(Stored.Capacity.parseFrom(bytes)));
        return index;
    }

    private static int checksum(int length) {
        return checksum(ByteBuffer.allocate(Integer.BYTES).putInt(length).array());
    }

    private static int checksum(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }
}
