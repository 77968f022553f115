package dev.muster.server;

import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Tells the operator how far a long command has come. One thread. */
public final class Progress {
    private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Consumer<String> out;
    private long saidNanos = System.nanoTime();

    public Progress(Consumer<String> out) {
        this.out = out;
    }

    public void say(String line) {
        saidNanos = System.nanoTime();
        out.accept(line);
    }

    /** Says it only after a silence. */
    public void nowAndThen(Supplier<String> line) {
        if (System.nanoTime() - saidNanos > INTERVAL_NANOS) say(line.get());
    }
}
