package dev.muster.consensus.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** The calls that put bytes on disk. Tests override them to fill the disk or make it fail. */
public class Disk {
    static final String TEMPORARY_SUFFIX = ".tmp";

    /** Writes all that remains of {@code bytes}. */
    protected void write(FileChannel file, ByteBuffer bytes, long position) throws IOException {
        for (long at = position; bytes.hasRemaining(); ) {
            at += file.write(bytes, at);
        }
    }

    protected void sync(FileChannel file) throws IOException {
        file.force(false);
    }

    public final void syncFolder(Path folder) throws IOException {
        try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    public final void createFolder(Path folder) throws IOException {
        Path parent = folder.toAbsolutePath().getParent();
        if (parent == null || Files.isDirectory(folder)) return;
        createFolder(parent);
        Files.createDirectories(folder);
        syncFolder(parent);
    }

    /** After a crash the file is whole or as it was before. */
    final void replace(Path file, Content content) throws IOException {
        Path temporary = file.resolveSibling(file.getFileName() + TEMPORARY_SUFFIX);
        try {
            try (FileChannel channel = FileChannel.open(
                    temporary,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.WRITE)) {
                content.writeTo(new Appender(channel));
                sync(channel);
            }

            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
        syncFolder(requireNonNull(file.toAbsolutePath().getParent()));
    }

    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private final class Appender extends OutputStream {
        /** One large sync at the end would hold up the syncs of the log, which shares the disk. */
        private static final int SYNC_EVERY_BYTES = 8 << 20;

        private final FileChannel channel;
        private long position;
        private long synced;

        Appender(FileChannel channel) {
            this.channel = channel;
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            Disk.this.write(channel, ByteBuffer.wrap(bytes, offset, length), position);
            position += length;
            if (position - synced >= SYNC_EVERY_BYTES) {
                sync(channel);
                synced = position;
            }
        }
    }
}
