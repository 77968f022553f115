package dev.muster.sql.copy;

import dev.muster.access.accounts.Accounts;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigKey;
import dev.muster.consensus.store.Disk;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the mirror in a file, so that a node can start while its database is down. A change reaches the operating system
 * before it is served, and the disk at the next {@link #maintain}. The database is the truth, so a copy that cannot be
 * written or read is reported and stops nothing. The mirror's monitor guards the fields.
 */
public final class LocalCopy implements Mirror.Journal, AutoCloseable {
    private static final Logger logger = LoggerFactory.getLogger(LocalCopy.class);
    private static final long SLACK_BYTES = 16 << 20;
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);

    private interface Records {
        void writeTo(DataOutputStream out) throws IOException;
    }

    /** A stream and not a channel, which an interrupt would close. */
    private record Output(FileOutputStream file, DataOutputStream buffer) implements Closeable {
        static Output of(Path path, boolean append) throws IOException {
            FileOutputStream file = new FileOutputStream(path.toFile(), append);
            return new Output(file, new DataOutputStream(new BufferedOutputStream(file, 1 << 16)));
        }

        void sync() throws IOException {
            file.getFD().sync();
        }

        @Override
        public void close() {
            try {
                file.close();
            } catch (IOException e) {
                logger.warn("The local copy of the database did not close: {}", e.toString());
            }
        }
    }

    private final Path folder;
    private final Path file;
    private final Mirror mirror;
    private final LongAdder failedDumps;
    private final boolean found;
    /** Null while the file lacks a change, and so must be written anew. */
    private @Nullable Output output;
    /** The keys that changed since a rewrite began, while one is under way. */
    private @Nullable Set<ConfigKey> overtaken;

    private boolean unsynced;
    private boolean failing;
    private boolean closed;
    private long retryAtNanos = System.nanoTime();

    /** Fills the mirror, which must be empty, from the copy in the folder if there is one. */
    public LocalCopy(Path folder, Mirror mirror, LongAdder failedDumps) throws IOException {
        this.folder = folder;
        this.mirror = mirror;
        this.failedDumps = failedDumps;
        file = folder.resolve("copy");
        new Disk().createFolder(folder);
        if (Files.exists(file)) {
            try {
                long whole = CopyFormat.read(file, mirror);
                try (RandomAccessFile torn = new RandomAccessFile(file.toFile(), "rw")) {
                    torn.setLength(whole);
                }
                output = Output.of(file, true);
            } catch (IOException e) {
                logger.warn("{} cannot be used, and is made anew from the database: {}", file, e.getMessage());
            }
        }
        found = mirror.accounts() != null;
        mirror.keepIn(this);
        maintain();
    }

    /** Whether an earlier run had read the database. */
    public boolean found() {
        return found;
    }

    @Override
    public void entries(List<Mirror.Entry> changed) {
        if (overtaken != null)
            for (Mirror.Entry entry : changed) overtaken.add(entry.versions().key());
        append(out -> {
            for (Mirror.Entry entry : changed) CopyFormat.write(out, entry);
        });
    }

    @Override
    public void catalog(ConfigIndex catalog) {
        append(out -> CopyFormat.writeCatalog(out, catalog));
    }

    @Override
    public void accounts(Accounts accounts) {
        append(out -> CopyFormat.write(out, accounts));
    }

    /** Syncs the file, or writes it anew if it has failed or is mostly replaced records. One thread; blocks. */
    public void maintain() {
        Output current;
        boolean sync;
        synchronized (mirror) {
            if (closed) return;
            current = output;
            sync = unsynced;
            unsynced = false;
        }
        try {
            if (sync && current != null) sync(current);
            boolean due = current == null || (sync && Files.size(file) > 2 * mirror.bytes() + SLACK_BYTES);
            if (due && System.nanoTime() - retryAtNanos >= 0) rewrite();
        } catch (IOException e) {
            retryAtNanos = System.nanoTime() + RETRY_NANOS;
            synchronized (mirror) {
                overtaken = null;
                if (!closed) report(e);
            }
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (mirror) {
            closed = true;
            try (Output last = output) {
                output = null;
                if (last != null) last.sync();
            }
        }
    }

    /** A sync that fails may have dropped pages, and a second one would not say so. */
    private void sync(Output current) throws IOException {
        try {
            current.sync();
        } catch (IOException e) {
            synchronized (mirror) {
                dropOutput();
            }
            throw e;
        }
    }

    /** Most of it is written while changes go on. */
    private void rewrite() throws IOException {
        Set<ConfigKey> late = new HashSet<>();
        synchronized (mirror) {
            overtaken = late;
        }
        Path draft = folder.resolve("copy.new");
        try (Output fresh = Output.of(draft, false)) {
            CopyFormat.writeHeader(fresh.buffer);
            writeAndSync(fresh, mirror.keys());
            synchronized (mirror) {
                overtaken = null;
                if (closed) return;
                Accounts accounts = mirror.accounts();
                if (accounts != null) CopyFormat.write(fresh.buffer, accounts);
                CopyFormat.writeCatalog(fresh.buffer, mirror.index());
                writeAndSync(fresh, late);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
                dropOutput();
                output = Output.of(file, true);
                if (failing) logger.info("The local copy of the database is whole again");
                failing = false;
            }
        } finally {
            Files.deleteIfExists(draft);
        }
        new Disk().syncFolder(folder);
    }

    private void writeAndSync(Output fresh, Set<ConfigKey> keys) throws IOException {
        for (ConfigKey key : keys) CopyFormat.write(fresh.buffer, mirror.entry(key));
        fresh.buffer.flush();
        fresh.sync();
    }

    private void append(Records records) {
        if (output == null) return;
        try {
            records.writeTo(output.buffer);
            output.buffer.flush();
            unsynced = true;
        } catch (IOException e) {
            dropOutput();
            report(e);
        }
    }

    private void dropOutput() {
        if (output != null) output.close();
        output = null;
    }

    private void report(IOException failure) {
        failedDumps.increment();
        if (!failing) {
            logger.warn(
                    "{} cannot be written, so a start while the database is down may serve older configs: {}",
                    file,
                    failure.toString());
        }
        failing = true;
    }
}
