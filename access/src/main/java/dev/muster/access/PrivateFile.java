package dev.muster.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.muster.consensus.store.Disk;
import java.io.ByteArrayInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Saves secrets in a file that only its owner can read, and that is whole or not there. */
public final class PrivateFile {
    public interface Content {
        InputStream open() throws IOException;
    }

    public interface Check<T> {
        T inspect(Path written) throws IOException;
    }

    private PrivateFile() {}

    public static Content text(String text) {
        return () -> new ByteArrayInputStream(text.getBytes(UTF_8));
    }

    /** A file that exists is replaced, unless the content or its check fails. Returns what the check found. */
    public static <T> T save(Path file, Content content, Check<T> check) throws IOException {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        if (!Files.isDirectory(folder)) throw new IOException("there is no folder " + folder);
        if (Files.exists(file) && !Files.isRegularFile(file))
            throw new IOException(file + " is a folder or a device; name the file to write");
        // A temporary file is readable by its owner alone.
        Path partial = Files.createTempFile(folder, ".muster", ".partial");
        try {
            try (InputStream in = content.open();
                    FileOutputStream out = new FileOutputStream(partial.toFile())) {
                in.transferTo(out);
                out.getFD().sync();
            }
            T found = check.inspect(partial);
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            new Disk().syncFolder(folder);
            return found;
        } finally {
            Files.deleteIfExists(partial);
        }
    }
}
