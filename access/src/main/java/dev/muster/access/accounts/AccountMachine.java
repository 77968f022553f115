package dev.muster.access.accounts;

import com.google.protobuf.ByteString;
import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Applies account changes from the log. The result is why a change was refused, if it was. */
public final class AccountMachine implements StateMachine<Optional<AccountException>> {
    private volatile Accounts accounts = Accounts.EMPTY;

    /** Any thread. */
    public Accounts accounts() {
        return accounts;
    }

    @Override
    public int id() {
        return 12;
    }

    @Override
    public int format(ByteString command) {
        return 2;
    }

    @Override
    public Optional<AccountException> apply(ByteString command, Stamp stamp) throws IOException {
        try {
            accounts = AccountFormat.decode(command).applyTo(accounts);
            return Optional.empty();
        } catch (AccountException refusal) {
            return Optional.of(refusal);
        }
    }

    @Override
    public Image capture() {
        Accounts captured = accounts;
        return out -> AccountFormat.dump(captured).writeTo(out);
    }

    @Override
    public void restore(InputStream image) throws IOException {
        accounts = AccountFormat.parse(ByteString.readFrom(image));
    }
}
