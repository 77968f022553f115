package dev.muster.etcd.rpc;

import dev.muster.etcd.store.EtcdError;
import dev.muster.grpc.Status;
import dev.muster.grpc.StatusException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The threads that build large responses, and the bound on those that clients have not read yet. Any thread. */
public final class Workers implements AutoCloseable {
    /** A response up to this size is encoded on an event loop, and needs no room. */
    static final int SMALL_BYTES = 256 * 1024;

    /** No protobuf message can reach 2 GiB. */
    private static final int MAX_BYTES = Integer.MAX_VALUE - 1024;

    private static final int MAX_WAITING = 4096;
    private static final int ROOM_WAIT_SECONDS = 10;

    private final ThreadPoolExecutor threads;
    private final int roomKib;
    private final Semaphore room;

    /** What has been made for a client, and the room to give back to {@link #release} when it has left. */
    record Held<T>(T made, int roomKib) {}

    /** One response may be larger than the room; it then has all of it. */
    public Workers(int count, long roomBytes) {
        threads = new ThreadPoolExecutor(
                count,
                count,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(MAX_WAITING),
                task -> new Thread(task, "muster-etcd-reads"));
        roomKib = (int) Math.min(Integer.MAX_VALUE, roomBytes >> 10);
        room = new Semaphore(roomKib, true);
    }

    /** The future fails if too much is waiting. It never throws, since the caller may be midway through serving many calls. */
    public <T> CompletableFuture<T> submit(Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(work, threads);
        } catch (RejectedExecutionException full) {
            return CompletableFuture.failedFuture(EtcdError.TOO_MANY_REQUESTS.exception());
        }
    }

    /** As {@link #submit}, but a want of workers or of room is told in a way on which clients resume the stream. */
    <T> CompletableFuture<T> submitForStream(Supplier<T> work) {
        return submit(work).exceptionally(failure -> {
            StatusException status = Rpc.statusOf(failure);
            throw EtcdError.TOO_MANY_REQUESTS.is(status) ? EtcdError.STREAM_BUSY.exception() : status;
        });
    }

    /** Blocks until there is room for that many bytes, and only then makes them. Throws {@link StatusException} if none comes. */
    <T> Held<T> hold(long bytes, Supplier<T> make) {
        if (bytes > MAX_BYTES)
            throw Status.RESOURCE_EXHAUSTED.because(
                    "the response would take " + bytes + " bytes; ask for less at a time");
        int reserved = reserve((int) bytes);
        int unclaimed = reserved;
        try {
            Held<T> held = new Held<>(make.get(), reserved);
            unclaimed = 0;
            return held;
        } finally {
            room.release(unclaimed);
        }
    }

    private int reserve(int bytes) {
        if (bytes <= SMALL_BYTES) return 0;
        int kib = Math.min(roomKib, bytes >> 10);
        try {
            if (room.tryAcquire(kib, ROOM_WAIT_SECONDS, TimeUnit.SECONDS)) return kib;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw EtcdError.TOO_MANY_REQUESTS.exception();
    }

    void release(Held<?> held) {
        room.release(held.roomKib);
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
