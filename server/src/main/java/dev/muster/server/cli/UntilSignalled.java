package dev.muster.server.cli;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs something in the foreground until SIGTERM or Ctrl-C, which is then no failure. */
final class UntilSignalled {
    private static final long STOP_SECONDS = 25;

    interface Start {
        void run() throws IOException, InterruptedException;
    }

    private UntilSignalled() {}

    /** Returns only by throwing what {@code start} threw. {@code stop} runs in either case, maybe while it is starting. */
    static int run(Start start, Runnable stop) throws IOException, InterruptedException {
        AtomicInteger status = new AtomicInteger();
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> {
                            int asked = status.get();
                            boolean stopped = CompletableFuture.runAsync(stop)
                                    .thenApply(done -> true)
                                    .completeOnTimeout(false, STOP_SECONDS, TimeUnit.SECONDS)
                                    .join();
                            if (!stopped)
                                System.err.println("muster: not stopped after " + STOP_SECONDS
                                        + " s; exiting anyway. What was acknowledged is on disk");
                            // Left alone, the JVM would report the signal as a failure.
                            Runtime.getRuntime().halt(stopped ? asked : 1);
                        },
                        "muster-stop"));
        try {
            start.run();
            new CountDownLatch(1).await();
            return 0;
        } finally {
            status.set(1);
        }
    }
}
