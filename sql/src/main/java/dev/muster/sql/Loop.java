package dev.muster.sql;

import dev.muster.cluster.Daemon;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that repeats one step until it is closed. */
final class Loop implements AutoCloseable {
    private static final Logger logger = LoggerFactory.getLogger(Loop.class);
    private static final long STOP_MS = 1000;

    interface Step {
        void run() throws InterruptedException;
    }

    private final Thread thread;
    private volatile boolean closed;

    Loop(String name, long pauseMs, Step step) {
        thread = Daemon.thread("muster-sql-" + name, () -> repeat(pauseMs, step));
    }

    void start() {
        thread.start();
    }

    /** A step that waits for a frozen database is left behind. */
    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        try {
            thread.join(STOP_MS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void repeat(long pauseMs, Step step) {
        try {
            while (!closed) {
                try {
                    step.run();
                    if (pauseMs > 0) Thread.sleep(pauseMs);
                } catch (RuntimeException e) {
                    logger.error(
                            "{} failed, and goes on in a second",
                            Thread.currentThread().getName(),
                            e);
                    Thread.sleep(1000);
                }
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }
}
