package dev.muster.access.audit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's audit entries, in its own files: they must be kept with no quorum and no database. Refusals have a book of
 * their own, so whoever may change nothing can push no change out. Any thread.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The writer handles its own failures.
public final class AuditTrail implements AutoCloseable {
    /** Ids count microseconds, and run ahead where they have to. */
    static final long IDS_PER_MS = 1000;

    static final int MAX_DENIALS_A_SECOND = 1000;

    private static final Logger logger = LoggerFactory.getLogger(AuditTrail.class);
    private static final int MAX_WAITING = 20_000;
    private static final int MAX_BATCH = 200;
    /** Entries that follow another within this time are written together. */
    private static final long LINGER_MS = 20;

    /** A book, and the entries on their way to it. */
    private static final class Lane {
        final Book book;
        final BlockingQueue<AuditEntry> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
        final AtomicInteger lost = new AtomicInteger();
        final int lossStatus;
        private final List<AuditEntry> batch = new ArrayList<>();
        private long lastWrittenId = -1;

        Lane(Book book, int lossStatus) {
            this.book = book;
            this.lossStatus = lossStatus;
        }

        void write() throws IOException {
            for (int left = waiting.size(); left > 0 || !batch.isEmpty(); left -= MAX_BATCH) {
                if (lastWrittenId < 0) lastWrittenId = book.lastId();
                if (batch.isEmpty()) {
                    waiting.drainTo(batch, MAX_BATCH);
                    // Ids rise through a book, also if the clock has gone back since an earlier run.
                    batch.replaceAll(entry -> {
                        lastWrittenId = Math.max(lastWrittenId + 1, entry.id());
                        return entry.withId(lastWrittenId);
                    });
                }
                if (!batch.isEmpty()) book.append(batch);
                batch.clear();
            }
        }
    }

    private final Lane changes;
    private final Lane denials;
    private final AtomicInteger recentDenials = new AtomicInteger();
    private final AtomicBoolean writing = new AtomicBoolean();
    private final AtomicBoolean syncing = new AtomicBoolean();
    private final ScheduledThreadPoolExecutor writer = new ScheduledThreadPoolExecutor(
            1, task -> new Thread(task, "muster-audit"), new ThreadPoolExecutor.DiscardPolicy());
    private final AtomicLong lastId = new AtomicLong();
    private boolean failing;

    /** Touches no file until there is something to do. */
    public AuditTrail(Path folder, long maxBytes) {
        changes = new Lane(new Book(folder, "changes", maxBytes - maxBytes / 4), 500);
        denials = new Lane(new Book(folder, "denials", maxBytes / 4), 403);
        writer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Never blocks. The entry is written within 20 ms, and synced within a second. */
    public void record(AuditEntry entry) {
        boolean denial = entry.isRefusal();
        Lane lane = denial ? denials : changes;
        if ((denial && recentDenials.incrementAndGet() > MAX_DENIALS_A_SECOND) || !lane.waiting.offer(numbered(entry)))
            lane.lost.incrementAndGet();
        if (!writing.get() && writing.compareAndSet(false, true)) writer.execute(this::writeAndLinger);
    }

    /** Up to {@code count} entries, newest first, of all that were recorded before the call. Blocks. */
    List<AuditEntry> search(AuditQuery query, int count) throws IOException {
        write();
        List<AuditEntry> found = new ArrayList<>(changes.book.search(query, count));
        found.addAll(denials.book.search(query, count));
        found.sort(Comparator.comparingLong(AuditEntry::id).reversed());
        return found.subList(0, Math.min(count, found.size()));
    }

    private void writeAndLinger() {
        write();
        if (syncing.compareAndSet(false, true)) writer.schedule(this::sync, 1, SECONDS);
        writer.schedule(
                () -> {
                    writing.set(false);
                    if (hasWork() && writing.compareAndSet(false, true)) writeAndLinger();
                },
                isFailing() ? 1000 : LINGER_MS,
                MILLISECONDS);
    }

    private synchronized boolean isFailing() {
        return failing;
    }

    private boolean hasWork() {
        return isFailing() || !changes.waiting.isEmpty() || !denials.waiting.isEmpty();
    }

    private synchronized void write() {
        try {
            changes.write();
            denials.write();
            failing = false;
        } catch (IOException e) {
            failed(e);
        }
    }

    private AuditEntry numbered(AuditEntry entry) {
        return entry.withId(lastId.updateAndGet(last -> Math.max(last + 1, entry.timeMs() * IDS_PER_MS)));
    }

    private synchronized void sync() {
        syncing.set(false);
        recentDenials.set(0);
        try {
            for (Lane lane : List.of(changes, denials)) {
                int lost = lane.lost.get();
                AuditEntry loss = AuditEntry.ofCommand("", "entries left out", "count=" + lost, lane.lossStatus);
                if (lost > 0 && lane.waiting.offer(numbered(loss))) lane.lost.addAndGet(-lost);
                lane.write();
                lane.book.sync();
            }
        } catch (IOException e) {
            failed(e);
        }
    }

    private void failed(IOException cause) {
        if (!failing)
            logger.warn("The audit trail cannot be written; its entries wait in memory: {}", cause.toString());
        failing = true;
    }

    /** Writes and syncs what is waiting. */
    @Override
    public synchronized void close() throws IOException {
        writer.shutdown();
        sync();
        changes.book.close();
        denials.book.close();
    }
}
