package dev.muster.server.migrate;

import dev.muster.access.accounts.Accounts;
import dev.muster.config.Item;
import dev.muster.server.Progress;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** One end of a migration. Every method blocks, and the message of a failure is for the operator. */
public interface Store {
    /** Takes the items of a dump. */
    interface Sink {
        void accept(Item item) throws IOException;

        /** Passes the items on to {@code sink}, and says now and then how many there were. */
        static Sink counting(Progress progress, String step, Sink sink) {
            AtomicLong count = new AtomicLong();
            return item -> {
                sink.accept(item);
                long soFar = count.incrementAndGet();
                progress.nowAndThen(() -> step + ": " + soFar + " items so far");
            };
        }
    }

    /** As {@link dev.muster.config.ConfigStore#dump}, but it fails if the store may be behind. */
    void dump(Sink sink) throws IOException;

    /** As {@link dev.muster.config.ConfigStore#load}. */
    void load(List<Item> items) throws IOException;

    void removeNamespace(String id) throws IOException;

    Accounts accounts() throws IOException;

    void replaceAccounts(Accounts accounts) throws IOException;
}
