package dev.muster.server.node;

import static java.util.Objects.requireNonNull;

import dev.muster.access.PrivateFile;
import dev.muster.cluster.PeerSecret;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.UUID;

/** A node's data folder, locked against a second process for as long as this one lives or until it is closed. */
public final class DataFolder implements AutoCloseable {
    private static final String SECRET_FILE = "secret";

    private final Path path;
    private final FileChannel lock;
    private final boolean usedBefore;

    private DataFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
        this.usedBefore = Files.exists(log());
    }

    /** Creates a folder that is for its owner alone, because configs hold secrets. One that exists stays as it is. */
    public static void createPrivate(Path path) throws IOException {
        if (Files.isDirectory(path)) return;
        Files.createDirectories(requireNonNull(path.toAbsolutePath().getParent()));
        Files.createDirectories(
                path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    public static DataFolder lock(Path path) throws IOException {
        createPrivate(path);
        FileChannel channel =
                FileChannel.open(path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (channel.tryLock() == null) {
            channel.close();
            throw new IOException("the data folder " + path
                    + " is in use by another Muster process; stop that one, or give this one its own --home");
        }
        return new DataFolder(path, channel);
    }

    /** The secret that a standalone node made for itself in this folder, which commands run by its owner can read. */
    public static Optional<PeerSecret> ownSecret(Path path) throws IOException {
        Path file = path.resolve(SECRET_FILE);
        String text = Files.exists(file) ? Files.readString(file) : "";
        return text.isBlank() ? Optional.empty() : Optional.of(new PeerSecret(SECRET_FILE, text));
    }

    public Path log() {
        return path.resolve("log");
    }

    boolean usedBefore() {
        return usedBefore;
    }

    PeerSecret ownSecretOrCreate() throws IOException {
        if (ownSecret(path).isEmpty())
            PrivateFile.save(
                    path.resolve(SECRET_FILE),
                    PrivateFile.text(UUID.randomUUID().toString()),
                    written -> true);
        return ownSecret(path).orElseThrow();
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
