package dev.muster.access.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import at.favre.lib.crypto.bcrypt.BCrypt;
import at.favre.lib.crypto.bcrypt.LongPasswordStrategies;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.stream.Collectors;

/** Passwords and their bcrypt hashes, in the form that Nacos stores. Hashing takes about 100 ms of a core. */
public final class Passwords {
    /** bcrypt reads no further. */
    public static final int MAX_BYTES = 72;

    /** Well formed, and the hash of nothing that anybody knows. */
    static final String UNKNOWN_HASH = "$2a$10$" + ".".repeat(53);

    private static final int COST = 10;
    private static final String ALPHABET = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789";
    private static final int GENERATED_LENGTH = 24;

    private Passwords() {}

    public static boolean isTooLong(String password) {
        return password.getBytes(UTF_8).length > MAX_BYTES;
    }

    static String hash(String password) {
        return BCrypt.withDefaults().hashToString(COST, password.toCharArray());
    }

    /** Nacos takes up to 72 characters, and hashes their first 72 bytes. */
    static boolean matches(String password, String hash) {
        return BCrypt.verifyer(null, LongPasswordStrategies.truncate(BCrypt.Version.VERSION_2A))
                        .verify(password.getBytes(UTF_8), (hash.isEmpty() ? UNKNOWN_HASH : hash).getBytes(UTF_8))
                        .verified
                && password.length() <= MAX_BYTES;
    }

    static String generate() {
        return new SecureRandom()
                .ints(GENERATED_LENGTH, 0, ALPHABET.length())
                .mapToObj(at -> ALPHABET.substring(at, at + 1))
                .collect(Collectors.joining());
    }

    static byte[] sha256(String text) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java platform has SHA-256", e);
        }
    }
}
