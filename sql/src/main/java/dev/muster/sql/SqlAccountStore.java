package dev.muster.sql;

import dev.muster.access.accounts.AccountChange;
import dev.muster.access.accounts.AccountException;
import dev.muster.access.accounts.AccountStore;
import dev.muster.access.accounts.Accounts;
import dev.muster.config.ConfigRefusedException;
import dev.muster.sql.copy.Mirror;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Keeps accounts in Nacos's tables, and serves them from the mirror. */
record SqlAccountStore(Mirror mirror, WriteQueue writes) implements AccountStore {
    @Override
    public @Nullable Accounts accounts() {
        return mirror.accounts();
    }

    @Override
    public CompletableFuture<?> change(AccountChange change) {
        return writes.add(Write.ofTables(edit -> edit.change(change)))
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                        failure instanceof ConfigRefusedException misfit
                                ? new AccountException(String.valueOf(misfit.getMessage()))
                                : failure));
    }
}
