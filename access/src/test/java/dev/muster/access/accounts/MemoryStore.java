package dev.muster.access.accounts;

import dev.muster.consensus.WriteFailedException;
import java.util.concurrent.CompletableFuture;

/** A store that can be made to refuse writes, or to know nothing. */
public final class MemoryStore implements AccountStore {
    public volatile Accounts accounts = Accounts.EMPTY;
    public volatile boolean writable = true;

    @Override
    public Accounts accounts() {
        return accounts;
    }

    @Override
    public synchronized CompletableFuture<?> change(AccountChange change) {
        return CompletableFuture.completedFuture(change).thenAccept(same -> {
            if (!writable) throw new WriteFailedException("no quorum");
            accounts = change.applyTo(accounts);
        });
    }
}
