package dev.muster.bench.measure;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One line of the report.
 *
 * @param beside a second figure that explains the first
 * @param factor how many times better than the peer Muster must be, or {@link #NO_TARGET} or {@link #ZERO}
 */
public record Metric(String title, Unit unit, @Nullable Beside beside, double factor) {
    public static final double NO_TARGET = 0;

    /** Muster's figure must be zero in every round, whatever the peer's. */
    public static final double ZERO = Double.POSITIVE_INFINITY;

    private static final String P50 = "p50";

    record Beside(String label, Unit unit) {}

    /** How Muster's figure stands to the target. */
    public enum Verdict {
        MET,
        MISSED,
        FAILED,
        NONE
    }

    public static Metric of(String title, Unit unit) {
        return new Metric(title, unit, null, NO_TARGET);
    }

    /** For {@link Meter#cpu}. */
    public static Metric cpu(String title) {
        return of(title + ", CPU", Unit.MICROS).beside("", Unit.PER_SECOND);
    }

    /** For {@link Meter#throughput}. */
    public static Metric throughput(String title) {
        return of(title, Unit.PER_SECOND).beside("CPU", Unit.MICROS);
    }

    /** For {@link Meter#p99}. */
    public static Metric p99(String title) {
        return of(title + ", p99", Unit.MILLIS).beside(P50, Unit.MILLIS);
    }

    public boolean isP99() {
        return beside != null && beside.label.equals(P50);
    }

    public Metric beside(String label, Unit second) {
        return new Metric(title, unit, new Beside(label, second), factor);
    }

    public Metric target(double times) {
        return new Metric(title, unit, beside, times);
    }

    public Metric titled(String other) {
        return new Metric(other, unit, beside, factor);
    }

    public String format(Sample sample) {
        String text = unit.format(sample.value()) + (sample.warm() ? "" : "*");
        if (beside != null && Double.isFinite(sample.beside()))
            text += " (" + (beside.label + " " + beside.unit.format(sample.beside())).strip() + ")";
        return sample.failures() == 0 ? text : String.format(Locale.ROOT, "%s, %,d failed", text, sample.failures());
    }

    /** How many times better Muster is. */
    public double advantage(Sample peer, Sample muster) {
        return unit.moreIsBetter() ? muster.value() / peer.value() : peer.value() / muster.value();
    }

    /** Muster's figure over the peer's. */
    public String ratio(Sample peer, Sample muster) {
        double ratio = muster.value() / peer.value();
        if (!Double.isFinite(ratio) || ratio <= 0) return "-";
        return ratio < 1 && !unit.moreIsBetter() ? "1/" + times(1 / ratio) : times(ratio) + "x";
    }

    /** A factor, with fewer decimals the larger it is. */
    public static String times(double factor) {
        return String.format(Locale.ROOT, factor < 1 ? "%.2f" : factor < 20 ? "%.1f" : "%,.0f", factor);
    }

    public String formatTarget() {
        if (factor == NO_TARGET) return "";
        if (factor == ZERO) return "none";
        return unit.moreIsBetter() ? Math.round(factor) + "x" : "1/" + Math.round(factor);
    }

    /** A side that failed operations cannot meet a target, however fast the others were. */
    public Verdict verdict(Sample peer, Sample muster) {
        if (muster.failures() > 0) return Verdict.FAILED;
        if (factor == ZERO && Double.isFinite(muster.value()))
            return muster.value() == 0 ? Verdict.MET : Verdict.MISSED;
        double advantage = advantage(peer, muster);
        if (factor == NO_TARGET || !Double.isFinite(advantage)) return Verdict.NONE;
        return advantage >= factor ? Verdict.MET : Verdict.MISSED;
    }
}
