package dev.muster.server.migrate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.access.accounts.AccountChange;
import dev.muster.access.accounts.AccountStore;
import dev.muster.access.accounts.Accounts;
import dev.muster.config.ConfigStore;
import dev.muster.config.Item;
import dev.muster.consensus.WriteFailedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** The stores of this process: a node's own, or a database that the command has opened. */
public final class LocalStore implements Store {
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final Duration POLL = Duration.ofMillis(20);

    private final ConfigStore configs;
    private final AccountStore accounts;
    private final Supplier<CompletableFuture<?>> settled;

    public LocalStore(ConfigStore configs, AccountStore accounts) {
        this(configs, accounts, () -> CompletableFuture.completedFuture(true));
    }

    /** @param settled completes once this process will write no account of its own accord */
    public LocalStore(ConfigStore configs, AccountStore accounts, Supplier<CompletableFuture<?>> settled) {
        this.configs = configs;
        this.accounts = accounts;
        this.settled = settled;
    }

    @Override
    public void dump(Sink sink) throws IOException {
        awaitCurrent();
        try {
            configs.dump(item -> {
                try {
                    sink.accept(item);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        } catch (WriteFailedException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public void load(List<Item> items) throws IOException {
        await(configs.load(items));
    }

    @Override
    public void removeNamespace(String id) throws IOException {
        await(configs.removeNamespace(id));
    }

    @Override
    public Accounts accounts() throws IOException {
        awaitCurrent();
        await(settled.get());
        Accounts known = accounts.accounts();
        if (known == null) throw behind();
        return known;
    }

    @Override
    public void replaceAccounts(Accounts wanted) throws IOException {
        await(accounts.change(new AccountChange.Load(wanted)));
    }

    /** A store that has just been filled can be behind for a moment. */
    private void awaitCurrent() throws IOException {
        long start = System.nanoTime();
        while (configs.isBehind()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) throw behind();
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    private static IOException behind() {
        return new IOException("the store may lack the latest writes, because it is cut off or still catching up");
    }

    private static void await(CompletableFuture<?> write) throws IOException {
        try {
            write.join();
        } catch (CompletionException e) {
            throw new IOException(requireNonNullElse(e.getCause(), e).getMessage(), e);
        }
    }
}
