package dev.muster.bench.measure;

import java.util.Arrays;
import java.util.List;

/** The statistics behind every figure. */
public final class Stats {
    /** Readings that a warm-up compares with as many before them. */
    private static final int WINDOW = 3;

    private Stats() {}

    /** NaN when there are no values. */
    public static double median(double... values) {
        if (values.length == 0) {
            return Double.NaN;
        }
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public static double median(List<Double> values) {
        return median(values.stream().mapToDouble(Double::doubleValue).toArray());
    }

    /** By nearest rank, so the result is a value that was seen. NaN when there are none. */
    public static double percentile(int percent, double... values) {
        if (values.length == 0) {
            return Double.NaN;
        }
        int rank = (percent * values.length + 99) / 100;
        return Arrays.stream(values).sorted().toArray()[rank - 1];
    }

    /** Whether a cost has stopped falling: its latest readings are less than 3% below those before them. */
    public static boolean flat(List<Double> costs) {
        int size = costs.size();
        return size >= 2 * WINDOW && windowEnding(costs, size) > 0.97 * windowEnding(costs, size - WINDOW);
    }

    private static double windowEnding(List<Double> costs, int end) {
        return median(costs.subList(end - WINDOW, end));
    }
}
