package dev.muster.access.accounts;

/** A change does not fit the accounts as they are, and nothing was written. The message is for the user. */
public final class AccountException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public AccountException(String message) {
        super(message, null, false, false);
    }
}
