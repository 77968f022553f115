package dev.muster.bench.report;

import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Metric.Verdict;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Suite;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** How many times better than its peer Muster is with its defaults: an SVG of bars that start at 1, on a log scale. */
final class Chart {
    private static final int WIDTH = 900;
    private static final int MARGIN = 16;
    private static final int LEFT = 440;
    private static final int RIGHT = 810;
    private static final int TOP = 88;
    private static final int LINE = 19;
    private static final int BAR = 11;
    private static final int HEADING = 27;

    private final List<Group> groups;
    private final double least;
    private final double most;
    private final StringBuilder svg = new StringBuilder();

    private record Bar(String title, double advantage, double target, Verdict verdict, boolean warm) {}

    private record Group(String title, List<Bar> bars) {}

    private Chart(List<Group> groups) {
        this.groups = groups;
        DoubleSummaryStatistics extent = groups.stream()
                .flatMap(group -> group.bars.stream())
                .flatMapToDouble(bar -> DoubleStream.of(bar.advantage, Math.max(1, bar.target)))
                .summaryStatistics();
        least = Math.min(0.5, extent.getMin());
        most = Math.max(10, extent.getMax());
    }

    static String of(List<Suite> suites, Results results) {
        List<Group> groups = new ArrayList<>();
        for (Suite suite : suites) {
            List<Bar> bars = Line.of(suite, results).stream()
                    .filter(line -> line.headline() && line.metric().factor() != Metric.ZERO)
                    .map(Chart::bar)
                    .filter(bar -> Double.isFinite(bar.advantage) && bar.advantage > 0)
                    .toList();
            if (!bars.isEmpty()) groups.add(new Group(suite.title(), bars));
        }
        return new Chart(groups).draw();
    }

    private static Bar bar(Line line) {
        Metric metric = line.metric();
        Sample muster = line.musters().get(0);
        return new Bar(
                metric.title(),
                metric.advantage(line.peer(), muster),
                metric.factor(),
                metric.verdict(line.peer(), muster),
                line.peer().warm() && muster.warm());
    }

    /** It brings its own background, because an image cannot know the colour of the page around it. */
    private String draw() {
        int bottom = TOP
                + groups.stream()
                        .mapToInt(group -> HEADING + LINE * group.bars.size())
                        .sum()
                + 8;
        int height = bottom + 28;
        svg.append("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" role="img"
                     font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1f2328">
                <title>Muster beside its peers</title>
                <rect x="0.5" y="0.5" width="%3$s" height="%4$s" rx="8" fill="#ffffff" stroke="#d0d7de"/>
                """.formatted(WIDTH, height, WIDTH - 1, height - 1));
        text(MARGIN, 28, "font-size=\"16\" font-weight=\"bold\"", "How many times better than the peer Muster is");
        legend();
        for (double factor = Math.pow(10, Math.ceil(Math.log10(least))); factor <= most; factor *= 10) {
            rectangle(x(factor) - 0.5, TOP, 1, bottom - TOP, factor == 1 ? "#57606a" : "#d8dee4");
            String label = String.format(Locale.ROOT, factor < 1 ? "%.1gx" : "%,.0fx", factor);
            text(x(factor), TOP - 6, "text-anchor=\"middle\"", label);
            text(x(factor), bottom + 16, "text-anchor=\"middle\"", label);
        }
        int y = TOP;
        for (Group group : groups) {
            y += HEADING;
            text(MARGIN, y - 5, "font-size=\"13\" font-weight=\"bold\"", group.title);
            for (Bar bar : group.bars) {
                y += LINE;
                draw(bar, y - 5);
            }
        }
        return svg.append("</svg>\n").toString();
    }

    private void legend() {
        int y = 52;
        List<Verdict> kinds = List.of(Verdict.MET, Verdict.MISSED, Verdict.NONE);
        List<String> names = List.of("Target met", "Missed, or calls failed", "No target");
        int x = MARGIN;
        for (int i = 0; i < kinds.size(); i++) {
            rectangle(x, y - BAR + 1, BAR, BAR, colour(kinds.get(i)));
            text(x + 16, y, "", names.get(i));
            x += 40 + 6 * names.get(i).length();
        }
        tick(x + 4, y);
        text(x + 12, y, "", "Target");
        text(WIDTH - MARGIN, y, "text-anchor=\"end\"", "Log scale. * A side was still warming.");
    }

    private void draw(Bar bar, int baseline) {
        text(MARGIN + 10, baseline, "", bar.title);
        double start = Math.min(x(1), x(bar.advantage));
        double length = Math.max(1, Math.abs(x(bar.advantage) - x(1)));
        rectangle(start, baseline - BAR + 1, length, BAR, colour(bar.verdict));
        if (bar.target != Metric.NO_TARGET) tick(x(bar.target), baseline);
        text(WIDTH - MARGIN - 6, baseline, "text-anchor=\"end\"", Metric.times(bar.advantage) + "x");
        if (!bar.warm) text(WIDTH - MARGIN - 5, baseline, "", "*");
    }

    private static String colour(Verdict verdict) {
        return switch (verdict) {
            case MET -> "#4c9aeb";
            case MISSED, FAILED -> "#f0883e";
            case NONE -> "#afb8c1";
        };
    }

    private double x(double factor) {
        return LEFT + (RIGHT - LEFT) * Math.log(factor / least) / Math.log(most / least);
    }

    private void tick(double x, int baseline) {
        rectangle(x - 1, baseline - BAR - 1, 2, BAR + 4, "#1f2328");
    }

    private void rectangle(double x, int y, double width, int height, String colour) {
        svg.append(String.format(
                Locale.ROOT,
                "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n",
                x,
                y,
                width,
                height,
                colour));
    }

    private void text(double x, int y, String attributes, String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        svg.append(String.format(Locale.ROOT, "<text x=\"%.1f\" y=\"%d\" %s>%s</text>\n", x, y, attributes, escaped));
    }
}
