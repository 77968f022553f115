package dev.muster.bench.measure;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One line of the report.
 *
 * @param beside the unit of a second figure that explains the first
 * @param factor how many times better than the peer Muster must be, or {@link #NO_TARGET} or {@link #ZERO}
 */
public record Metric(String title, Unit unit, @Nullable Unit beside, double factor) {
    public static final double NO_TARGET = 0;

    /** Muster's figure must be zero in every round, whatever the peer's. */
    public static final double ZERO = Double.POSITIVE_INFINITY;

    public String format(Sample sample) {
        return unit.format(sample.value())
                + (sample.warm() ? "" : "*")
                + (beside == null || Double.isNaN(sample.beside()) ? "" : " (" + beside.format(sample.beside()) + ")");
    }

    /** Muster's figure over the peer's. */
    public String ratio(double peer, double muster) {
        double ratio = muster / peer;
        if (!Double.isFinite(ratio) || ratio == 0) {
            return "-";
        }
        return ratio < 1 ? String.format(Locale.ROOT, "1/%.1f", 1 / ratio) : String.format(Locale.ROOT, "%.1fx", ratio);
    }

    public String target() {
        if (factor == NO_TARGET) {
            return "-";
        }
        if (factor == ZERO) {
            return "none";
        }
        return unit.moreIsBetter() ? Math.round(factor) + "x" : "1/" + Math.round(factor);
    }

    /** A side that failed operations cannot meet a target, however fast the others were. */
    public String verdict(Sample peer, Sample muster) {
        if (muster.failures() > 0) {
            return "failed";
        }
        if (factor == ZERO && Double.isFinite(muster.value())) {
            return muster.value() == 0 ? "met" : "missed";
        }
        double advantage = unit.moreIsBetter() ? muster.value() / peer.value() : peer.value() / muster.value();
        if (factor == NO_TARGET || Double.isNaN(advantage)) {
            return "-";
        }
        return advantage >= factor ? "met" : "missed";
    }
}
