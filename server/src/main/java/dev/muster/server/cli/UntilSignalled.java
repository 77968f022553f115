package dev.muster.server.cli;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs something in the foreground until SIGTERM or Ctrl-C, which is then no failure. */
final class UntilSignalled {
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
                            stop.run();
                            // Left alone, the JVM would report the signal as a failure.
                            Runtime.getRuntime().halt(asked);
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
