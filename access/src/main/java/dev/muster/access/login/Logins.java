package dev.muster.access.login;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.muster.access.accounts.AccountException;
import dev.muster.access.accounts.Accounts;
import dev.muster.access.accounts.Accounts.User;
import dev.muster.access.login.LoginException.Reason;
import dev.muster.access.rights.Directory;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;

/** Logs in the users of the directory. Any thread; never blocks. */
public final class Logins {
    /** Longer than any user's name. */
    private static final int MAX_NAME = 256;

    private final Directory directory;
    private final Administrator administrator;
    private final boolean allowsKnownPassword;
    private final PasswordChecks checks;
    private final LongAdder failures = new LongAdder();

    /**
     * Hashes on {@code threads}, which are few.
     *
     * @param allowsKnownPassword whether {@code nacos} may have the password that Nacos used to ship
     */
    public Logins(Directory directory, Administrator administrator, boolean allowsKnownPassword, Executor threads) {
        this.directory = directory;
        this.administrator = administrator;
        this.allowsKnownPassword = allowsKnownPassword;
        this.checks = new PasswordChecks(threads);
    }

    /** Fails with a {@link LoginException}, and in the same way for an unknown user as for a wrong password. */
    public CompletableFuture<Login> login(String username, String password, InetAddress from) {
        return check(username, password, from).whenComplete((login, failure) -> {
            if (failure != null) failures.increment();
        });
    }

    /** How many logins have been refused since the start, for whatever reason. */
    public long failures() {
        return failures.sum();
    }

    /** A new node makes its first administrator after it is ready. This hurries it, and fails after 10 s. */
    public CompletableFuture<?> administratorStored() {
        return administrator.readyFor(Administrator.NAME);
    }

    private CompletableFuture<Login> check(String username, String password, InetAddress from) {
        if (username.length() > MAX_NAME || password.length() > Passwords.MAX_BYTES)
            return CompletableFuture.failedFuture(wrong());
        if (isRefusedAsKnown(username, password)) {
            return CompletableFuture.failedFuture(new LoginException(
                    Reason.WRONG,
                    "the password that Nacos used to ship is known to everybody, and is not accepted;"
                            + " give the administrator another with `muster admin reset-password`"));
        }
        return administrator.readyFor(username).thenCompose(ready -> attempt(username, password, from));
    }

    /** Fails with an {@link AccountException} for a password that cannot be set, or a {@link LoginException} if busy. */
    public CompletableFuture<String> hash(String username, String password, InetAddress from) {
        return CompletableFuture.completedFuture(password).thenCompose(same -> {
            if (Passwords.isTooLong(password))
                throw new AccountException("a password may have at most " + Passwords.MAX_BYTES + " bytes");
            if (isRefusedAsKnown(username, password))
                throw new AccountException("that password is known to everybody; choose another");
            return checks.hash(password, from);
        });
    }

    private CompletableFuture<Login> attempt(String username, String password, InetAddress from) {
        Accounts accounts = directory.store().accounts();
        if (accounts == null) throw LoginException.unsure();
        User found = accounts.user(username);
        User user = found != null ? found : new User(username, Passwords.UNKNOWN_HASH, false);
        return checks.matches(username, password, user.enabled() ? user.passwordHash() : Passwords.UNKNOWN_HASH, from)
                .thenApply(right -> {
                    if (!right) throw wrong();
                    return new Login(directory, user, Long.MAX_VALUE);
                });
    }

    static CompletableFuture<?> after(long delayMs) {
        return new CompletableFuture<Boolean>().completeOnTimeout(true, delayMs, MILLISECONDS);
    }

    private boolean isRefusedAsKnown(String username, String password) {
        return !allowsKnownPassword && username.equals(Administrator.NAME) && password.equals(Administrator.NAME);
    }

    private static LoginException wrong() {
        return new LoginException(Reason.WRONG, "the user name or the password is wrong");
    }
}
