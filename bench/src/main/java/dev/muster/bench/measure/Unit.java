package dev.muster.bench.measure;

import java.util.Locale;

/** How a figure is printed, and which way is better. */
public enum Unit {
    MICROS(" µs"),
    MILLIS(" ms"),
    PER_SECOND("/s"),
    PERCENT("%"),
    BYTES(" bytes"),
    MEGABYTES(" MB"),
    COUNT("");

    private final String suffix;

    Unit(String suffix) {
        this.suffix = suffix;
    }

    public static double megabytes(long bytes) {
        return bytes / (double) (1 << 20);
    }

    String format(double value) {
        if (!Double.isFinite(value)) return "-";
        String pattern = value == 0 || value >= 100 ? "%,.0f" : value >= 1 ? "%.1f" : "%.2f";
        return String.format(Locale.ROOT, pattern, value) + suffix;
    }

    boolean moreIsBetter() {
        return this == PER_SECOND;
    }
}
