package dev.muster.bench.report;

import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Suite;
import dev.muster.bench.report.Results.Result;
import dev.muster.bench.servers.Side;
import java.util.ArrayList;
import java.util.List;

/**
 * One figure of a peer beside that of each Muster of the suite. A side that has no result shows {@link Sample#NONE}.
 *
 * @param headline whether the figure has a target, or belongs to a row that has none and is no p99
 */
record Line(Metric metric, Sample peer, List<Sample> musters, boolean headline) {
    /** The figures that have been taken. A peer's other settings get a line each, with no target. */
    static List<Line> of(Suite suite, Results results) {
        List<Line> lines = new ArrayList<>();
        for (Row row : suite.rows()) {
            boolean targeted = row.metrics().stream().anyMatch(metric -> metric.factor() != Metric.NO_TARGET);
            for (Metric metric : row.metrics()) {
                boolean headline = targeted ? metric.factor() != Metric.NO_TARGET : !metric.isP99();
                List<Sample> peers = samples(results, row, metric, suite.peers());
                List<Sample> musters = samples(results, row, metric, suite.musters());
                Sample peer = peers.isEmpty() ? Sample.NONE : peers.get(0);
                if (peer.equals(Sample.NONE) && musters.stream().allMatch(Sample.NONE::equals)) continue;
                lines.add(new Line(metric, peer, musters, headline));
                for (int i = 1; i < peers.size(); i++) {
                    if (peers.get(i).equals(Sample.NONE)) continue;
                    Metric again = metric.titled(
                            "The same, against " + suite.peers().get(i).name());
                    lines.add(new Line(again.target(Metric.NO_TARGET), peers.get(i), musters, headline));
                }
            }
        }
        return lines;
    }

    private static List<Sample> samples(Results results, Row row, Metric metric, List<Side> sides) {
        return sides.stream()
                .map(side -> results.get(row, metric, side).map(Result::sample).orElse(Sample.NONE))
                .toList();
    }
}
