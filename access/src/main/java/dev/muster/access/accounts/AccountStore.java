package dev.muster.access.accounts;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Keeps the accounts. Any thread; never blocks. */
public interface AccountStore {
    /**
     * The latest that this node knows, from memory, also while it is cut off. It is asked on every request, and what is
     * derived from it is kept for as long as it is the same object. Null until this node has learned what there is.
     */
    @Nullable
    Accounts accounts();

    /**
     * Stores {@link AccountChange#applyTo} of what is stored, in one step. Once the future completes, {@link #accounts}
     * shows the change on every node that is in sync. It fails with the change's {@link AccountException}, or with a
     * {@link dev.muster.consensus.WriteFailedException}.
     */
    CompletableFuture<?> change(AccountChange change);
}
