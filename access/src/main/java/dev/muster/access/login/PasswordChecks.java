package dev.muster.access.login;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.ByteString;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Hashes passwords and compares them with hashes, on a few threads and no faster than guessing deserves. Any thread; never
 * blocks. A future fails with a {@link LoginException} when there is no room or no turn for it.
 *
 * <p>A verdict is shared by all who offer the same name and password, so a fleet that starts at once costs one hash. A
 * remembered verdict is looked up only after the throttle, or its speed would answer guesses.
 */
public final class PasswordChecks {
    private static final int MAX_VERDICTS = 20_000;

    private final HashPool pool;
    private final Throttle throttle = new Throttle(() -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
    private final Cache<ByteString, CompletableFuture<Boolean>> verdicts = Caffeine.newBuilder()
            .maximumSize(MAX_VERDICTS)
            .executor(Runnable::run)
            .build();

    public PasswordChecks(Executor threads) {
        pool = new HashPool(threads);
    }

    /** The password must not be {@link Passwords#isTooLong}. */
    public CompletableFuture<String> hash(String password, InetAddress from) {
        return CompletableFuture.completedFuture(password)
                .thenCompose(same -> pool.submit(source(from), () -> Passwords.hash(same)));
    }

    /** An empty hash matches nothing, and takes as long to say so as any other. The name must be of bounded length. */
    public CompletableFuture<Boolean> matches(String username, String password, String hash, InetAddress from) {
        if (password.length() > Passwords.MAX_BYTES) return CompletableFuture.completedFuture(false);
        return CompletableFuture.completedFuture(new Throttle.Key(source(from), username))
                .thenCompose(key -> inTurn(key, password, hash));
    }

    private CompletableFuture<Boolean> inTurn(Throttle.Key key, String password, String hash) {
        long waitMs;
        // In one step, or clients that arrive together would count as guessers until their refunds.
        synchronized (throttle) {
            waitMs = throttle.take(key);
            if (waitMs == 0) return attempt(key, password, hash);
        }
        return Logins.after(waitMs).thenCompose(due -> attempt(key, password, hash));
    }

    private CompletableFuture<Boolean> attempt(Throttle.Key key, String password, String hash) {
        ByteString offer =
                ByteString.copyFrom(Passwords.sha256(key.username().length() + ":" + key.username() + hash + password));
        CompletableFuture<Boolean> known = verdicts.getIfPresent(offer);
        if (known != null) {
            throttle.refund(key);
            return known;
        }
        CompletableFuture<Boolean> verdict = pool.submit(key.source(), () -> Passwords.matches(password, hash));
        verdicts.put(offer, verdict);
        return verdict.thenApply(right -> {
            if (right) throttle.refund(key);
            return right;
        });
    }

    /** One IPv6 host has a whole /64 to send from. */
    private static String source(InetAddress address) {
        byte[] bytes = address.getAddress();
        return HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, 8));
    }
}
