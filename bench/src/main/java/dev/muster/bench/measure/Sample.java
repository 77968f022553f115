package dev.muster.bench.measure;

import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * What one side did in one round. A figure that could not be taken is NaN.
 *
 * @param warm false if the server was still compiling, or its cost still falling
 */
public record Sample(double value, double beside, long failures, boolean warm) {
    public static final Sample FAILED = new Sample(Double.NaN, Double.NaN, 1, true);

    /** Of a side that has not run. */
    public static final Sample NONE = of(Double.NaN);

    public static Sample of(double value) {
        return of(value, Double.NaN);
    }

    public static Sample of(double value, double beside) {
        return new Sample(value, beside, 0, true);
    }

    public static Sample millisSince(long startNanos) {
        return of((System.nanoTime() - startNanos) / 1e6);
    }

    /**
     * Medians of the figures and the sum of the failures. A figure that must be zero shows its worst round. Only the first
     * round sees whether the cost has stopped falling, so it must be warm, and most of all rounds.
     */
    public static Sample summarize(Metric metric, List<Sample> rounds) {
        double[] values = taken(rounds, Sample::value);
        return new Sample(
                metric.factor() == Metric.ZERO ? Stats.percentile(100, values) : Stats.median(values),
                Stats.median(taken(rounds, Sample::beside)),
                rounds.stream().mapToLong(Sample::failures).sum(),
                rounds.stream().limit(1).allMatch(Sample::warm)
                        && 2 * rounds.stream().filter(sample -> !sample.warm()).count() < Math.max(1, rounds.size()));
    }

    private static double[] taken(List<Sample> rounds, ToDoubleFunction<Sample> figure) {
        return rounds.stream().mapToDouble(figure).filter(Double::isFinite).toArray();
    }
}
