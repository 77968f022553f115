package dev.muster.nacos.http.metrics;

import com.google.protobuf.ByteString;
import dev.muster.nacos.wire.Metrics;
import dev.muster.nacos.wire.Traffic;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmBufferPoolMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.DoubleStream;

/** One reading of all metrics, in Prometheus's text format. Only this class uses the library, so it loads at first use. */
final class Scrape implements Metrics.Sheet {
    static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private static final double NANOS_PER_SECOND = 1e9;

    private final Map<String, GaugeSnapshot.Builder> gauges = new HashMap<>();
    private final Map<String, CounterSnapshot.Builder> counters = new HashMap<>();
    private final MetricSnapshots.Builder all = MetricSnapshots.builder();

    private Scrape() {}

    /** Blocks. */
    static ByteString take(Metrics metrics, Traffic traffic) throws IOException {
        Scrape scrape = new Scrape();
        metrics.report(scrape);
        scrape.addRequests(traffic);
        scrape.addJvm();
        scrape.gauges.values().forEach(gauge -> scrape.all.metricSnapshot(gauge.build()));
        scrape.counters.values().forEach(counter -> scrape.all.metricSnapshot(counter.build()));
        ByteString.Output text = ByteString.newOutput();
        PrometheusTextFormatWriter.create().write(text, scrape.all.build());
        return text.toByteString();
    }

    @Override
    public void gauge(String name, String help, double value, String... labels) {
        gauges.computeIfAbsent(name, same -> GaugeSnapshot.builder().name(name).help(help))
                .dataPoint(GaugeDataPointSnapshot.builder()
                        .labels(Labels.of(labels))
                        .value(value)
                        .build());
    }

    @Override
    public void counter(String name, String help, long value, String... labels) {
        // The writer puts the suffix back.
        String base = name.substring(0, name.lastIndexOf("_total"));
        counters.computeIfAbsent(
                        name, same -> CounterSnapshot.builder().name(base).help(help))
                .dataPoint(CounterDataPointSnapshot.builder()
                        .labels(Labels.of(labels))
                        .value((double) value)
                        .build());
    }

    private void addRequests(Traffic traffic) {
        double[] bounds = DoubleStream.concat(
                        Traffic.BOUNDS_NANOS.stream().mapToDouble(nanos -> nanos / NANOS_PER_SECOND),
                        DoubleStream.of(Double.POSITIVE_INFINITY))
                .toArray();
        HistogramSnapshot.Builder times = HistogramSnapshot.builder()
                .name("muster_request_duration_seconds")
                .help("From a request's arrival to its answer. Long polls are left out.");
        traffic.used().forEach((operation, reading) -> {
            Map.of("ok", reading.ok(), "refused", reading.refused(), "unavailable", reading.unavailable())
                    .forEach((outcome, count) -> counter(
                            "muster_requests_total",
                            "Requests answered, by HTTP route or gRPC type.",
                            count,
                            "operation",
                            operation,
                            "outcome",
                            outcome));
            if (reading.timed() == 0) return;
            times.dataPoint(HistogramDataPointSnapshot.builder()
                    .labels(Labels.of("operation", operation))
                    .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, reading.buckets()))
                    .sum(reading.nanos() / NANOS_PER_SECOND)
                    .build());
        });
        all.metricSnapshot(times.build());
    }

    /** These collectors keep no state. The library's one for threads is left out, because it stops them all to look. */
    private void addJvm() {
        PrometheusRegistry jvm = new PrometheusRegistry();
        JvmMemoryMetrics.builder().register(jvm);
        JvmBufferPoolMetrics.builder().register(jvm);
        JvmGarbageCollectorMetrics.builder().register(jvm);
        ProcessMetrics.builder().register(jvm);
        jvm.scrape().forEach(all::metricSnapshot);
        gauge(
                "jvm_threads_current",
                "Live threads.",
                ManagementFactory.getThreadMXBean().getThreadCount());
    }
}
