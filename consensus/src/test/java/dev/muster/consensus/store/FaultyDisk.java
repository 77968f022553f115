package dev.muster.consensus.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** A disk that can be full, fail its syncs or hang in them. */
public final class FaultyDisk extends Disk {
    public volatile boolean full;
    public volatile boolean failing;
    public volatile int syncMs;
    public volatile CompletableFuture<Boolean> syncGate = CompletableFuture.completedFuture(true);
    public final AtomicInteger syncs = new AtomicInteger();

    @Override
    protected void write(FileChannel file, ByteBuffer bytes, long position) throws IOException {
        if (full && position + bytes.remaining() > file.size()) throw new IOException("No space left on device");
        super.write(file, bytes, position);
    }

    /** Skips the real sync, which no test can observe and which would slow them all. */
    @Override
    protected void sync(FileChannel file) throws IOException {
        syncGate.join();
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(syncMs));
        if (failing) throw new IOException("Input/output error");
        syncs.incrementAndGet();
    }
}
