package dev.muster.server;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/** A node's data folder, locked against a second process for as long as this one lives or until it is closed. */
final class DataFolder implements AutoCloseable {
    private final Path path;
    private final FileChannel lock;
    private final boolean usedBefore;

    private DataFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
        this.usedBefore = Files.exists(log());
    }

    /** A new folder is for its owner alone, because configs hold secrets. */
    static DataFolder lock(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            Files.createDirectories(requireNonNull(path.getParent()));
            Files.createDirectories(
                    path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        FileChannel channel =
                FileChannel.open(path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (channel.tryLock() == null) {
            channel.close();
            throw new IOException("the data folder " + path
                    + " is in use by another Muster process; stop that one, or give this one its own --home");
        }
        return new DataFolder(path, channel);
    }

    Path log() {
        return path.resolve("log");
    }

    boolean usedBefore() {
        return usedBefore;
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
