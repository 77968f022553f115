package dev.muster.bench.measure;

import java.util.Locale;

/** How a figure is printed, and which way is better. */
public enum Unit {
    MICROS(" µs"),
    MILLIS(" ms"),
    PER_SECOND("/s"),
    PERCENT("%"),
    BYTES(" bytes"),
    MEGABYTES(" MB");

    private final String suffix;

    Unit(String suffix) {
        this.suffix = suffix;
    }

    public String format(double value) {
        return Double.isFinite(value)
                ? String.format(Locale.ROOT, value < 100 ? "%.1f" : "%,.0f", value) + suffix
                : "-";
    }

    boolean moreIsBetter() {
        return this == PER_SECOND;
    }
}
