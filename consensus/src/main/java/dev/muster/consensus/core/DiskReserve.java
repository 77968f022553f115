package dev.muster.consensus.core;

import dev.muster.consensus.store.Storage;
import dev.muster.consensus.store.StorageException;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps room ahead of the log, so that a full disk refuses a write before it is logged and not halfway. Any thread. */
public final class DiskReserve {
    private static final Logger logger = LoggerFactory.getLogger(DiskReserve.class);
    private static final int MAX_STEP_BYTES = 1 << 20;

    private final Storage storage;
    private final Executor background;
    private final int stepBytes;
    private final AtomicBoolean toppingUp = new AtomicBoolean();
    private volatile @Nullable String shortage;

    public DiskReserve(Storage storage, int segmentBytes, Executor background) {
        this.storage = storage;
        this.background = background;
        stepBytes = Math.min(MAX_STEP_BYTES, segmentBytes);
    }

    /** Why no room can be had, or null. */
    public @Nullable String shortage() {
        return shortage;
    }

    /** Never blocks. Runs {@code append} once there is room for it and for the entries of a few elections. */
    public void admit(int bytes, Runnable append, Consumer<Rejection> rejected) {
        int needed = bytes + stepBytes / 8;
        if (storage.log().room() >= needed) {
            append.run();
            topUpSoon();
            return;
        }
        background.execute(() -> {
            try {
                storage.log().reserve(bytes + stepBytes);
            } catch (IOException e) {
                topUp();
                rejected.accept(new Rejection(describe(storage, e), false));
                return;
            }
            append.run();
        });
    }

    /** Never blocks. */
    public void topUpSoon() {
        if ((shortage == null && storage.log().room() >= stepBytes / 2) || !toppingUp.compareAndSet(false, true))
            return;
        background.execute(() -> {
            topUp();
            toppingUp.set(false);
        });
    }

    /** Blocks on the disk. */
    public synchronized void topUp() {
        try {
            storage.log().reserve(stepBytes);
            if (shortage != null) logger.info("The disk has room again; durable writes go on");
            shortage = null;
        } catch (IOException e) {
            if (shortage == null) logger.error("Durable writes are refused: {}", describe(storage, e));
            shortage = describe(storage, e);
        }
    }

    public static String describe(Storage storage, IOException failure) {
        return "the disk that holds " + storage.folder() + " is full or failing (" + StorageException.describe(failure)
                + "); writes go on once it has room";
    }
}
