package dev.muster.etcd.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.muster.etcd.format.Stored;
import dev.muster.etcd.store.Accounts;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Issues and reads tokens. A token is signed with its user's password hash, so every node can check it and a new password
 * voids it. As in etcd, a node takes it for the TTL after it was issued or last used there. Any thread.
 */
public final class Tokens {
    private static final String ALGORITHM = "HmacSHA256";
    private static final int MAX_KNOWN = 50_000;

    private final Duration ttl;
    private final LongSupplier clockMs;
    private final Cache<String, Stored.Caller> known;

    public Tokens(Duration ttl, LongSupplier clockMs) {
        this.ttl = ttl;
        this.clockMs = clockMs;
        known = Caffeine.newBuilder()
                .maximumSize(MAX_KNOWN)
                .expireAfterAccess(ttl)
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clockMs.getAsLong()))
                .executor(Runnable::run)
                .build();
    }

    String issue(Stored.User user) {
        return sign(user, clockMs.getAsLong());
    }

    /** Null if the token is not good here. The caller's stamp may be out of date: {@link Accounts} checks that. */
    public Stored.@Nullable Caller read(String token, Accounts accounts) {
        Stored.Caller caller = known.getIfPresent(token);
        if (caller != null) return caller;
        String[] parts = token.split("\\.", 4);
        if (parts.length != 3) return null;
        Stored.User user;
        long issuedMs;
        try {
            user = accounts.users().get(new String(Base64.getUrlDecoder().decode(parts[0]), UTF_8));
            issuedMs = Long.parseLong(parts[1]);
        } catch (IllegalArgumentException malformed) {
            return null;
        }
        if (user == null || user.getHash().isEmpty() || clockMs.getAsLong() - issuedMs > ttl.toMillis()) return null;
        if (!MessageDigest.isEqual(sign(user, issuedMs).getBytes(UTF_8), token.getBytes(UTF_8))) return null;
        caller = Stored.Caller.newBuilder()
                .setName(user.getName())
                .setStamp(user.getStamp())
                .build();
        known.put(token, caller);
        return caller;
    }

    private static String sign(Stored.User user, long issuedMs) {
        Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
        String claim = base64.encodeToString(user.getNameBytes().toByteArray()) + "." + issuedMs;
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(user.getHashBytes().toByteArray(), ALGORITHM));
            return claim + "." + base64.encodeToString(mac.doFinal((claim + "." + user.getStamp()).getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java platform has " + ALGORITHM, e);
        }
    }
}
