package dev.muster.bench.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.bench.measure.Metric.Verdict;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StatsTest {
    private static final Metric CPU = Metric.cpu("cpu").target(3);
    private static final Metric RATE = Metric.throughput("rate").target(8);
    private static final Metric STALE = Metric.of("stale", Unit.PERCENT).target(Metric.ZERO);

    @Test
    void medianIsTheMiddleOrTheMeanOfTheTwoMiddles() {
        assertThat(Stats.median(9, 1, 5)).isEqualTo(5);
        assertThat(Stats.median(9, 1, 5, 2)).isEqualTo(3.5);
        assertThat(Stats.median()).isNaN();
    }

    @Test
    void percentileIsTheNearestRank() {
        double[] falling = IntStream.range(0, 320).mapToDouble(i -> 320 - i).toArray();
        assertThat(Stats.percentile(99, falling)).isEqualTo(317);
        assertThat(Stats.percentile(100, falling)).isEqualTo(320);
        assertThat(Stats.percentile(99, 7)).isEqualTo(7);
    }

    @Test
    void aCostIsFlatOnceItStopsFalling() {
        assertThat(Stats.flat(List.of(50.0, 50.0, 50.0))).isFalse();
        assertThat(Stats.flat(List.of(90.0, 80.0, 70.0, 60.0, 95.0, 50.0))).isFalse();
        assertThat(Stats.flat(List.of(400.0, 51.0, 50.0, 52.0, 50.0, 20.0, 51.0)))
                .isTrue();
    }

    @Test
    void aFailedRoundCountsAsAFailureAndNotAsAFigure() {
        Sample muster = Sample.summarize(CPU, List.of(Sample.of(10), Sample.FAILED, Sample.of(20)));
        assertThat(muster.value()).isEqualTo(15);
        assertThat(CPU.verdict(Sample.of(100), muster)).isEqualTo(Verdict.FAILED);
    }

    @Test
    void targetsKnowWhichWayIsBetter() {
        assertThat(CPU.verdict(Sample.of(90), Sample.of(30))).isEqualTo(Verdict.MET);
        assertThat(CPU.verdict(Sample.of(90), Sample.of(31))).isEqualTo(Verdict.MISSED);
        assertThat(CPU.ratio(Sample.of(90), Sample.of(30))).isEqualTo("1/3.0");
        assertThat(RATE.ratio(Sample.of(100), Sample.of(95))).isEqualTo("0.95x");
        assertThat(RATE.verdict(Sample.of(10), Sample.of(80))).isEqualTo(Verdict.MET);
        assertThat(RATE.verdict(Sample.of(80), Sample.of(10))).isEqualTo(Verdict.MISSED);
        assertThat(RATE.verdict(Sample.summarize(RATE, List.of()), Sample.of(10)))
                .isEqualTo(Verdict.NONE);
    }

    @Test
    void oneStaleRoundMissesATargetOfNone() {
        Sample muster = Sample.summarize(STALE, List.of(Sample.of(0), Sample.of(0.3), Sample.of(0)));
        assertThat(STALE.verdict(Sample.of(100), muster)).isEqualTo(Verdict.MISSED);
        assertThat(STALE.verdict(Sample.of(100), Sample.of(0))).isEqualTo(Verdict.MET);
    }
}
