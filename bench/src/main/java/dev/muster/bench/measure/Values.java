package dev.muster.bench.measure;

import java.util.SplittableRandom;

/** What etcd's keys and the znodes hold: bytes that do not compress, and that their number gives again. */
public final class Values {
    public static final int BYTES = 256;

    private Values() {}

    public static byte[] of(int number) {
        byte[] value = new byte[BYTES];
        new SplittableRandom(number).nextBytes(value);
        return value;
    }
}
