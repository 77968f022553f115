package dev.muster.cluster;

import java.util.HexFormat;

/** Tells one cluster from another that shares its addresses or its secret. */
public record ClusterId(long value) {
    public static ClusterId random() {
        return new ClusterId(RandomIds.next());
    }

    public static ClusterId parse(String hex) {
        return new ClusterId(HexFormat.fromHexDigitsToLong(hex));
    }

    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(value);
    }
}
