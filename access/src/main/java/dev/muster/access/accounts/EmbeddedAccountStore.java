package dev.muster.access.accounts;

import dev.muster.consensus.ReplicatedLog;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Keeps the accounts on the replicated log. */
public final class EmbeddedAccountStore implements AccountStore {
    private final ReplicatedLog log;
    private final AccountMachine machine;

    public EmbeddedAccountStore(ReplicatedLog log, AccountMachine machine) {
        this.log = log;
        this.machine = machine;
    }

    @Override
    public @Nullable Accounts accounts() {
        Accounts accounts = machine.accounts();
        if (!accounts.users().isEmpty()) return accounts;
        return log.isBehind() ? null : machine.accounts();
    }

    @Override
    public CompletableFuture<?> change(AccountChange change) {
        return log.proposeEverywhere(machine, AccountFormat.encode(change))
                .thenAccept(outcome -> outcome.orThrow().ifPresent(refusal -> {
                    throw refusal;
                }));
    }
}
