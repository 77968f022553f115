package dev.muster.access.login;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Spaces out guesses at one user's password from one source. It slows and never locks: other sources and other users feel
 * nothing, and the right password gets in when its turn comes. Any thread.
 */
final class Throttle {
    static final int FREE_GUESSES = 5;
    static final long INTERVAL_MS = 2_000;
    static final long MAX_WAIT_MS = 4_000;

    private static final int MAX_KEYS = 20_000;

    record Key(String source, String username) {}

    private final LongSupplier clockMs;
    /** When each key's guesses will have been paid off, at one for each interval. */
    private final Map<Key, Long> paidOffMs = new LinkedHashMap<>(16, 0.75f, true);

    Throttle(LongSupplier clockMs) {
        this.clockMs = clockMs;
    }

    /** Counts a guess, and says how many milliseconds it must wait. Throws {@link LoginException} if too many. */
    synchronized long take(Key key) {
        long now = clockMs.getAsLong();
        long paidOff = Math.max(now, paidOffMs.getOrDefault(key, now)) + INTERVAL_MS;
        long waitMs = Math.max(0, paidOff - now - FREE_GUESSES * INTERVAL_MS);
        if (waitMs > MAX_WAIT_MS) {
            throw new LoginException(
                    LoginException.Reason.THROTTLED,
                    "too many failed logins for this user from this address; try again in a few seconds");
        }
        paidOffMs.put(key, paidOff);
        if (paidOffMs.size() > MAX_KEYS)
            paidOffMs.remove(paidOffMs.keySet().iterator().next());
        return waitMs;
    }

    /** The last one taken was no guess after all. */
    synchronized void refund(Key key) {
        long now = clockMs.getAsLong();
        paidOffMs.computeIfPresent(key, (same, paidOff) -> paidOff - INTERVAL_MS > now ? paidOff - INTERVAL_MS : null);
    }
}
