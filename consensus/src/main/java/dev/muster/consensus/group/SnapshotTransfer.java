package dev.muster.consensus.group;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.muster.consensus.core.DiskReserve;
import dev.muster.consensus.core.Threads;
import dev.muster.consensus.proto.ChunkRequest;
import dev.muster.consensus.store.SnapshotInput;
import dev.muster.consensus.store.Storage;
import dev.muster.consensus.store.StorageException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies the leader's snapshot to a node that the log no longer reaches, a chunk at a time on the bulk lane. */
public final class SnapshotTransfer {
    private static final Logger logger = LoggerFactory.getLogger(SnapshotTransfer.class);
    private static final int CHUNK_BYTES = 512 << 10;
    private static final Duration CHUNK_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

    /** Stays readable when a newer snapshot takes the file's name. */
    private static final class Source {
        final InputStream file;
        long offset;
        volatile long usedNanos = System.nanoTime();

        Source(InputStream file) {
            this.file = file;
        }
    }

    /** The disk did not take a copy, when the log ended at that entry. */
    private record Shortage(String reason, long lastIndex) {}

    /** The fault is the leader's or the network's. */
    private static final class DownloadException extends IOException {
        private static final long serialVersionUID = 1;

        DownloadException(@Nullable String message) {
            super(message);
        }
    }

    private final Network network;
    private final Storage storage;
    private final Executor background;
    private final Map<String, Source> sourcesByReader = new ConcurrentHashMap<>();
    private volatile boolean failing;
    private volatile @Nullable Shortage shortage;

    public SnapshotTransfer(Network network, Storage storage, Executor background) {
        this.network = network;
        this.storage = storage;
        this.background = background;
        network.onRequest(
                Channel.SNAPSHOT_CHUNK,
                ChunkRequest.parser(),
                (reader, request) ->
                        CompletableFuture.supplyAsync(() -> chunk(reader, request.getOffset()), background));
    }

    private synchronized ByteString chunk(String reader, long offset) {
        try {
            if (offset == 0) {
                release(reader);
                sourcesByReader.put(reader, new Source(Files.newInputStream(storage.snapshotFile())));
            }
            Source source = sourcesByReader.get(reader);
            if (source == null || source.offset != offset) throw new IOException("the copy was given up");
            byte[] bytes = source.file.readNBytes(CHUNK_BYTES);
            source.offset += bytes.length;
            source.usedNanos = System.nanoTime();
            if (bytes.length < CHUNK_BYTES) release(reader);
            return UnsafeByteOperations.unsafeWrap(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized void release(String reader) {
        Source source = sourcesByReader.remove(reader);
        try {
            if (source != null) source.file.close();
        } catch (IOException e) {
            logger.warn("Cannot close {}", storage.snapshotFile(), e);
        }
    }

    /** Never blocks. Lets go of the files of readers that went away. */
    public void tick() {
        sourcesByReader.forEach((reader, source) -> {
            if (System.nanoTime() - source.usedNanos > CHUNK_TIMEOUT.toNanos()) {
                source.usedNanos = System.nanoTime();
                background.execute(() -> release(reader));
            }
        });
    }

    /** Blocks. Returns whether the leader's snapshot of that index is now this node's, checked and durable. */
    public boolean fetch(String leader, long index, BooleanSupplier cancelled) {
        try {
            SnapshotInput in = new SnapshotInput(new Download(leader, cancelled), "the snapshot of node " + leader);
            if (in.header().getIndex() != index) {
                Threads.waitFor(PAUSE_AFTER_FAILURE, cancelled); // it has just been replaced
                return false;
            }
            storage.copySnapshot(in.header(), in, section -> true);
            logger.info("Copied a snapshot of {} bytes from node {}", storage.snapshotBytes(), leader);
            failing = false;
            shortage = null;
            return true;
        } catch (IOException e) {
            if (!failing) logger.warn("Cannot copy the snapshot of node {}: {}", leader, StorageException.describe(e));
            failing = true;
            if (!(e instanceof DownloadException || e instanceof StorageException))
                shortage = new Shortage(
                        DiskReserve.describe(storage, e), storage.log().lastIndex());
            Threads.waitFor(PAUSE_AFTER_FAILURE, cancelled);
            return false;
        }
    }

    /** Why this node's disk keeps it from catching up, or null. It could forward a write, but would never see the result. */
    @Nullable
    String shortage() {
        Shortage last = shortage;
        return last != null && last.lastIndex() == storage.log().lastIndex() ? last.reason() : null;
    }

    public void close() {
        sourcesByReader.keySet().forEach(this::release);
    }

    private final class Download extends InputStream {
        private final String leader;
        private final BooleanSupplier cancelled;
        private InputStream chunk = InputStream.nullInputStream();
        private long offset;

        Download(String leader, BooleanSupplier cancelled) {
            this.leader = leader;
            this.cancelled = cancelled;
        }

        private InputStream unread() throws IOException {
            if (chunk.available() > 0) return chunk;
            ByteString request =
                    ChunkRequest.newBuilder().setOffset(offset).build().toByteString();
            CompletableFuture<ByteString> reply =
                    network.request(leader, Channel.SNAPSHOT_CHUNK, request, CHUNK_TIMEOUT);
            Threads.waitFor(CHUNK_TIMEOUT, () -> reply.isDone() || cancelled.getAsBoolean());
            if (!reply.isDone() || cancelled.getAsBoolean()) throw new DownloadException("the copy was given up");
            try {
                chunk = reply.join().newInput();
            } catch (CompletionException e) {
                throw new DownloadException(e.getMessage());
            }
            offset += chunk.available();
            return chunk;
        }

        @Override
        public int read() throws IOException {
            return unread().read();
        }

        @Override
        public int read(byte[] into, int from, int length) throws IOException {
            return length == 0 ? 0 : unread().read(into, from, length);
        }
    }
}
