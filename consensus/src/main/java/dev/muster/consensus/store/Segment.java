package dev.muster.consensus.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** One file of the write-ahead log: a header, frames up to {@link #end}, then zeros up to {@link #size}. */
final class Segment implements Closeable {
    static final int HEADER_BYTES = 32;
    private static final String PREFIX = "wal-";
    private static final int CHECKED_HEADER_BYTES = 28;
    private static final int ZEROS_BYTES = 64 << 10;

    final Path path;
    final int number;
    /** Random and part of every checksum, so that a frame quoted in a user's data never passes for a real one. */
    final long salt;

    volatile int end = HEADER_BYTES;
    volatile int size;

    private final Disk disk;
    private final FileChannel writer;
    /** Not a channel, which an interrupt of any reading thread would close. */
    private final RandomAccessFile reader;

    static Path path(Path folder, int number) {
        return folder.resolve(PREFIX + String.format(Locale.ROOT, "%010d", number));
    }

    static boolean isSegment(Path file) {
        return file.getFileName().toString().matches(PREFIX + "[01][0-9]{9}");
    }

    static int number(Path file) {
        return Integer.parseInt(file.getFileName().toString().substring(PREFIX.length()));
    }

    static Segment create(Path folder, int number, Disk disk) throws IOException {
        ByteBuffer header = Format.SEGMENT
                .put(ByteBuffer.allocate(HEADER_BYTES))
                .putLong(ThreadLocalRandom.current().nextLong())
                .putLong(0);
        header.putInt(Format.checksum(number, header.slice(0, CHECKED_HEADER_BYTES)));
        Path path = path(folder, number);
        disk.replace(path, out -> out.write(header.array()));
        return new Segment(path, disk);
    }

    Segment(Path path, Disk disk) throws IOException {
        this.path = path;
        this.disk = disk;
        number = number(path);
        ByteBuffer header;
        try (InputStream in = Files.newInputStream(path)) {
            header = ByteBuffer.wrap(in.readNBytes(HEADER_BYTES));
        }
        Format.SEGMENT.check(header, path);
        if (header.limit() < HEADER_BYTES
                || header.getInt(CHECKED_HEADER_BYTES)
                        != Format.checksum(number, header.slice(0, CHECKED_HEADER_BYTES))) {
            throw StorageException.damaged(path, "its header fails its checksum");
        }
        salt = header.getLong();
        size = Math.toIntExact(Files.size(path));
        writer = FileChannel.open(path, StandardOpenOption.WRITE);
        reader = new RandomAccessFile(path.toFile(), "r");
    }

    int room() {
        return size - end;
    }

    /** Real zeros, not a hole: they claim the space, and later syncs have no metadata to write. */
    void grow(int bytes) throws IOException {
        int grown = size + bytes;
        try {
            zero(size, grown);
        } catch (IOException e) {
            writer.truncate(size);
            throw e;
        }
        size = grown;
    }

    void zero(int from, int to) throws IOException {
        ByteBuffer zeros = ByteBuffer.allocate(ZEROS_BYTES);
        for (int at = from; at < to; at += ZEROS_BYTES) {
            write(zeros.clear().limit(Math.min(ZEROS_BYTES, to - at)), at);
        }
        sync();
    }

    void write(ByteBuffer bytes, int position) throws IOException {
        disk.write(writer, bytes, position);
    }

    void sync() throws IOException {
        disk.sync(writer);
    }

    /** One thread at a time. */
    void read(byte[] into, int length, int position) throws IOException {
        reader.seek(position);
        reader.readFully(into, 0, length);
    }

    @Override
    public void close() throws IOException {
        try (writer) {
            reader.close();
        }
    }
}
