package dev.muster.access.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.muster.access.accounts.Accounts.User;
import dev.muster.access.login.LoginException.Reason;
import dev.muster.access.rights.Directory;
import dev.muster.access.rights.Rights;
import dev.muster.cluster.PeerSecret;
import java.security.MessageDigest;
import java.time.InstantSource;
import java.util.Base64;
import javax.crypto.SecretKey;

/**
 * Issues and checks tokens. Any thread; never blocks.
 *
 * <p>Unless a key is set, each user's is an HMAC of the stored password hash under the peer secret. All nodes have both,
 * with no quorum and no table of ours. The hash has 128 random bits of salt that no caller sees, so a token is of no help
 * in guessing even a weak peer secret.
 */
public final class Tokens {
    private static final int MAX_REMEMBERED = 50_000;
    private static final int MAX_LENGTH = 1024;

    private final Directory directory;
    private final PeerSecret secret;
    private final TokenOptions options;
    private final InstantSource clock;
    private final Cache<String, Login> verified = Caffeine.newBuilder()
            .maximumSize(MAX_REMEMBERED)
            .executor(Runnable::run)
            .build();

    public Tokens(Directory directory, PeerSecret secret, TokenOptions options, InstantSource clock) {
        this.directory = directory;
        this.secret = secret;
        this.options = options;
        this.clock = clock;
    }

    public int lifetimeSeconds() {
        return options.lifetimeSeconds();
    }

    public String issue(Login login) {
        User user = login.user();
        return Jwt.sign(user.name(), clock.millis() + 1000L * options.lifetimeSeconds(), stamp(user), key(user));
    }

    /** Throws {@link LoginException}. */
    public Login check(String token) {
        Login login = verified.getIfPresent(token);
        if (login == null) {
            login = verify(token);
            verified.put(token, login);
        }
        if (login.rights() == null) throw invalid();
        if (clock.millis() >= login.expiresMs())
            throw new LoginException(Reason.WRONG, "the token has expired; log in again");
        return login;
    }

    private Login verify(String token) {
        if (directory.store().accounts() == null) throw LoginException.unsure();
        Jwt jwt = token.length() <= MAX_LENGTH ? Jwt.parse(token) : null;
        if (jwt == null) throw invalid();
        Rights rights = directory.rightsOf(jwt.subject());
        // The same work is done for a user who does not exist.
        User user = rights != null ? rights.user() : new User(jwt.subject(), "", false);
        String stamp = jwt.stamp();
        boolean current = stamp == null
                ? options.acceptsNacos()
                : MessageDigest.isEqual(stamp.getBytes(UTF_8), stamp(user).getBytes(UTF_8));
        boolean signed = jwt.isSignedWith(key(user));
        if (!signed || !current || !user.enabled()) throw invalid();
        return new Login(directory, user, jwt.expiresMs());
    }

    private byte[] key(User user) {
        SecretKey set = options.key();
        return set != null ? set.getEncoded() : secret.sign(("token key\n" + user.passwordHash()).getBytes(UTF_8));
    }

    /** Says nothing of the password to whoever lacks the hash's salt. */
    private static String stamp(User user) {
        return Base64.getUrlEncoder()
                .encodeToString(Passwords.sha256(user.passwordHash()))
                .substring(0, 22);
    }

    private static LoginException invalid() {
        return new LoginException(
                Reason.WRONG,
                "the token is not valid, or its user has been deleted or has a new password; log in again");
    }
}
