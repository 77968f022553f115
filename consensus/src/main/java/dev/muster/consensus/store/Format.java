package dev.muster.consensus.store;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.zip.CRC32C;

/** The first bytes of every file: what it is, and the version of its layout. */
enum Format {
    SEGMENT("MUSTRWAL", 1),
    SNAPSHOT("MUSTRSNP", 1),
    STATE("MUSTRSTA", 1);

    static final int BYTES = 12;

    private final long magic;
    private final int version;

    Format(String magic, int version) {
        this.magic = ByteBuffer.wrap(magic.getBytes(StandardCharsets.US_ASCII)).getLong();
        this.version = version;
    }

    ByteBuffer put(ByteBuffer out) {
        return out.putLong(magic).putInt(version);
    }

    void check(ByteBuffer in, Object file) throws StorageException {
        if (in.remaining() < BYTES || in.getLong() != magic) {
            throw StorageException.damaged(
                    file, "it does not begin as a " + name().toLowerCase(Locale.ROOT) + " file does");
        }
        int found = in.getInt();
        if (found > version) throw StorageException.newer(file, "format " + found + "; this one reads " + version);
        if (found < 1) throw StorageException.damaged(file, "its format is " + found);
    }

    /** CRC32C of a seed and what remains of the parts. The seed ties bytes to their place, so moved bytes fail. */
    static int checksum(long seed, ByteBuffer... parts) {
        CRC32C crc = new CRC32C();
        crc.update(ByteBuffer.allocate(Long.BYTES).putLong(seed).array());
        for (ByteBuffer part : parts) crc.update(part.duplicate());
        return (int) crc.getValue();
    }
}
