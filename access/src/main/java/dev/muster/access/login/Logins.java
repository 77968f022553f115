package dev.muster.access.login;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.ByteString;
import dev.muster.access.accounts.AccountException;
import dev.muster.access.accounts.Accounts;
import dev.muster.access.accounts.Accounts.User;
import dev.muster.access.login.LoginException.Reason;
import dev.muster.access.rights.Directory;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;

/**
 * Checks passwords. Any thread; never blocks.
 *
 * <p>A verdict is shared by all who offer the same name and password, so a fleet that starts at once costs one hash. A
 * remembered verdict is looked up only after the throttle, or its speed would answer guesses.
 */
public final class Logins {
    private static final int MAX_VERDICTS = 20_000;
    /** Longer than any user's name. */
    private static final int MAX_NAME = 256;

    private final Directory directory;
    private final Administrator administrator;
    private final boolean allowsKnownPassword;
    private final HashPool pool;
    private final LongAdder failures = new LongAdder();
    private final Throttle throttle = new Throttle(() -> NANOSECONDS.toMillis(System.nanoTime()));
    private final Cache<ByteString, CompletableFuture<Boolean>> verdicts = Caffeine.newBuilder()
            .maximumSize(MAX_VERDICTS)
            .executor(Runnable::run)
            .build();

    /**
     * Hashes on {@code threads}, which are few.
     *
     * @param allowsKnownPassword whether {@code nacos} may have the password that Nacos used to ship
     */
    public Logins(Directory directory, Administrator administrator, boolean allowsKnownPassword, Executor threads) {
        this.directory = directory;
        this.administrator = administrator;
        this.allowsKnownPassword = allowsKnownPassword;
        this.pool = new HashPool(threads);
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

    private CompletableFuture<Login> check(String username, String password, InetAddress from) {
        if (username.length() > MAX_NAME || password.length() > Passwords.MAX_BYTES)
            return CompletableFuture.failedFuture(wrong());
        if (isRefusedAsKnown(username, password)) {
            return CompletableFuture.failedFuture(new LoginException(
                    Reason.WRONG,
                    "the password that Nacos used to ship is known to everybody, and is not accepted;"
                            + " give the administrator another with `muster admin reset-password`"));
        }
        Throttle.Key key = new Throttle.Key(source(from), username);
        return administrator.readyFor(username).thenCompose(ready -> inTurn(key, password));
    }

    /** Fails with an {@link AccountException} for a password that cannot be set, or a {@link LoginException} if busy. */
    public CompletableFuture<String> hash(String username, String password, InetAddress from) {
        return CompletableFuture.completedFuture(password).thenCompose(same -> {
            if (Passwords.isTooLong(password))
                throw new AccountException("a password may have at most " + Passwords.MAX_BYTES + " bytes");
            if (isRefusedAsKnown(username, password))
                throw new AccountException("that password is known to everybody; choose another");
            return pool.submit(source(from), () -> Passwords.hash(password));
        });
    }

    private CompletableFuture<Login> inTurn(Throttle.Key key, String password) {
        long waitMs;
        // In one step, or clients that arrive together would count as guessers until their refunds.
        synchronized (throttle) {
            waitMs = throttle.take(key);
            if (waitMs == 0) return attempt(key, password);
        }
        return after(waitMs).thenCompose(due -> attempt(key, password));
    }

    private CompletableFuture<Login> attempt(Throttle.Key key, String password) {
        Accounts accounts = directory.store().accounts();
        if (accounts == null) {
            throttle.refund(key);
            throw LoginException.unsure();
        }
        User found = accounts.user(key.username());
        User user = found != null ? found : new User(key.username(), Passwords.UNKNOWN_HASH, false);
        ByteString offer = ByteString.copyFrom(
                Passwords.sha256(user.name().length() + ":" + user.name() + user.passwordHash() + password));
        CompletableFuture<Boolean> verdict = verdicts.getIfPresent(offer);
        boolean guess = verdict == null;
        if (verdict == null) {
            verdict = pool.submit(key.source(), () -> Passwords.matches(password, user.passwordHash()));
            verdicts.put(offer, verdict);
        } else {
            throttle.refund(key);
        }
        return verdict.thenApply(right -> {
            if (!right || !user.enabled()) throw wrong();
            if (guess) throttle.refund(key);
            return new Login(directory, user, Long.MAX_VALUE);
        });
    }

    static CompletableFuture<?> after(long delayMs) {
        return new CompletableFuture<Boolean>().completeOnTimeout(true, delayMs, MILLISECONDS);
    }

    private boolean isRefusedAsKnown(String username, String password) {
        return !allowsKnownPassword && username.equals(Administrator.NAME) && password.equals(Administrator.NAME);
    }

    /** One IPv6 host has a whole /64 to send from. */
    private static String source(InetAddress address) {
        byte[] bytes = address.getAddress();
        return HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, 8));
    }

    private static LoginException wrong() {
        return new LoginException(Reason.WRONG, "the user name or the password is wrong");
    }
}
