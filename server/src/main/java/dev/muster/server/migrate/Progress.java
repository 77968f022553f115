package dev.muster.server.migrate;

import dev.muster.config.Item;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;

/** Says how far a long step has come, now and then. One thread. */
final class Progress {
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    private final Consumer<String> out;
    private long saidNanos = System.nanoTime();

    Progress(Consumer<String> out) {
        this.out = out;
    }

    void say(String line) {
        saidNanos = System.nanoTime();
        out.accept(line);
    }

    Store.Sink counting(String step, Store.Sink sink) {
        return new Store.Sink() {
            private long count;

            @Override
            public void accept(Item item) throws IOException {
                sink.accept(item);
                count++;
                if (System.nanoTime() - saidNanos > INTERVAL.toNanos()) say(step + ": " + count + " items so far");
            }
        };
    }
}
