package dev.muster.cluster;

import java.security.SecureRandom;

final class RandomIds {
    private static final SecureRandom RANDOM = new SecureRandom();

    private RandomIds() {}

    /** Positive, because zero means "none" on the wire. */
    static long next() {
        return RANDOM.nextLong(1, Long.MAX_VALUE);
    }

    static byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }
}
