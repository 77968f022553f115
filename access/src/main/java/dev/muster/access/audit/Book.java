package dev.muster.access.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Entries in a row of files, one JSON object a line, each file named for its first id. The oldest files make room for
 * new ones. One thread at a time writes; any may search meanwhile.
 */
final class Book {
    private static final int MAX_FILE_BYTES = 1 << 20;
    private static final String SUFFIX = ".jsonl";

    private final Path folder;
    private final String prefix;
    private final long maxBytes;
    private @Nullable FileChannel open;
    private long size;
    private boolean unsynced;

    Book(Path folder, String name, long maxBytes) {
        this.folder = folder;
        this.prefix = name + "-";
        this.maxBytes = maxBytes;
    }

    /** After a failure the same entries are to be appended again, and overwrite what was written of them. */
    void append(List<AuditEntry> entries) throws IOException {
        FileChannel file = open;
        if (file == null || size >= fileBytes()) file = turnOver(entries.get(0).id());
        StringBuilder lines = new StringBuilder();
        for (AuditEntry entry : entries) lines.append(entry.toJson().encode()).append('\n');
        ByteBuffer bytes = ByteBuffer.wrap(lines.toString().getBytes(UTF_8));
        while (bytes.hasRemaining()) file.write(bytes, size + bytes.position());
        size += bytes.limit();
        unsynced = true;
    }

    void sync() throws IOException {
        if (open != null && unsynced) open.force(false);
        unsynced = false;
    }

    void close() throws IOException {
        try (FileChannel file = open) {
            if (file != null) sync();
        } finally {
            open = null;
        }
    }

    /** Up to {@code count} entries, newest first. */
    List<AuditEntry> search(AuditQuery query, int count) throws IOException {
        List<AuditEntry> found = new ArrayList<>();
        for (Path file : newestFirst()) {
            if (firstId(file) >= query.beforeId()) continue;
            List<String> lines = lines(file);
            for (int at = lines.size() - 1; at >= 0; at--) {
                AuditEntry entry = AuditEntry.parse(lines.get(at));
                if (entry == null) continue;
                if (entry.id() / AuditTrail.IDS_PER_MS < query.fromMs()) return found;
                if (query.matches(entry)) found.add(entry);
                if (found.size() == count) return found;
            }
        }
        return found;
    }

    long lastId() throws IOException {
        List<AuditEntry> newest = search(new AuditQuery("", "", "", 0, Long.MAX_VALUE, Long.MAX_VALUE, 1), 1);
        return newest.isEmpty() ? 0 : newest.get(0).id();
    }

    private long fileBytes() {
        return Math.min(MAX_FILE_BYTES, maxBytes / 4);
    }

    /** Goes on in the last file of an earlier run if that has room, so that restarts leave no heap of small files. */
    private FileChannel turnOver(long nextId) throws IOException {
        close();
        Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        List<Path> files = newestFirst();
        long kept = fileBytes();
        for (Path file : files) {
            kept += Files.size(file);
            if (kept > maxBytes && !file.equals(files.get(0))) Files.delete(file);
        }
        boolean goOn = !files.isEmpty() && Files.size(files.get(0)) < fileBytes();
        FileChannel file =
                FileChannel.open(goOn ? files.get(0) : folder.resolve(prefix + nextId + SUFFIX), CREATE, READ, WRITE);
        try (FileChannel names = FileChannel.open(folder)) {
            names.force(true);
            size = file.size();
            // What follows must not join a line that a crash has torn.
            ByteBuffer last = ByteBuffer.allocate(1);
            if (size > 0 && file.read(last, size - 1) == 1 && last.get(0) != '\n')
                size += file.write(ByteBuffer.wrap(new byte[] {'\n'}), size);
        } catch (IOException e) {
            file.close();
            throw e;
        }
        open = file;
        return file;
    }

    private List<Path> newestFirst() throws IOException {
        if (!Files.isDirectory(folder)) return List.of();
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.getFileName().toString().matches(prefix + "\\d{1,18}\\" + SUFFIX))
                    .sorted(Comparator.comparingLong(this::firstId).reversed())
                    .toList();
        }
    }

    private long firstId(Path file) {
        String name = file.getFileName().toString();
        return Long.parseLong(name, prefix.length(), name.length() - SUFFIX.length(), 10);
    }

    private static List<String> lines(Path file) throws IOException {
        try {
            return new String(Files.readAllBytes(file), UTF_8).lines().toList();
        } catch (NoSuchFileException madeRoom) {
            return List.of();
        }
    }
}
