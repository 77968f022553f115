package dev.muster.bench.etcd;

import dev.muster.bench.measure.Effort;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Stats;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.measure.Unit;
import dev.muster.bench.servers.Deployment;
import dev.muster.etcd.api.KeyValue;
import dev.muster.etcd.api.RangeResponse;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** A fresh node with many keys: what a page of a list costs, its memory, and its restart. */
final class ManyKeys {
    /** As kube-apiserver pages its lists. */
    private static final int PAGE = 500;

    private ManyKeys() {}

    static Row row(String id, int keys) {
        String size = String.format(Locale.ROOT, "%,d keys: ", keys);
        List<Metric> metrics = List.of(
                Metric.of(size + "a page of " + PAGE + ", p50", Unit.MILLIS),
                Metric.of(size + "resident memory after loading", Unit.MEGABYTES),
                Metric.of(size + "restart to first read", Unit.MILLIS),
                Metric.of(size + "resident memory after the restart", Unit.MEGABYTES));
        return Row.of(id, new Effort(1, 0, 2), metrics, (servers, timing) -> measure(servers, timing, keys));
    }

    private static List<Sample> measure(Deployment servers, Timing timing, int keys) throws Exception {
        servers.startAfresh();
        Sample page;
        try (var client = new Client(servers.nodes(), 1)) {
            client.fill(keys);
            page = Sample.of(pages(client, keys, timing.measureSeconds()));
        }
        Sample loaded = resident(servers);
        long launched = servers.restart();
        try (var client = new Client(servers.nodes(), 1)) {
            page(client, keys, keys - PAGE, 0);
            return List.of(page, loaded, Sample.millisSince(launched), resident(servers));
        }
    }

    private static Sample resident(Deployment servers) throws IOException {
        return Sample.of(Unit.megabytes(servers.node(0).residentBytes()));
    }

    /** The median over pages of one revision. They are spread over the list, since a whole walk may take minutes. */
    private static double pages(Client client, int keys, int seconds) {
        long revision = page(client, keys, 0, 0);
        DoubleStream.Builder millis = DoubleStream.builder();
        long end = System.nanoTime() + seconds * 1_000_000_000L;
        double goldenRatio = (1 + Math.sqrt(5)) / 2;
        for (int i = 1; System.nanoTime() - end < 0; i++) {
            long start = System.nanoTime();
            page(client, keys, (int) (i * goldenRatio % 1 * (keys - PAGE)), revision);
            millis.add((System.nanoTime() - start) / 1e6);
        }
        return Stats.median(millis.build().toArray());
    }

    /** Returns the store's revision. */
    private static long page(Client client, int keys, int from, long revision) {
        RangeResponse page = client.call(
                0,
                Client.RANGE,
                Client.rangeFrom(from).setLimit(PAGE).setRevision(revision).build());
        boolean right = page.getKvsCount() == PAGE && page.getCount() == keys - from;
        for (int i = 0; right && i < PAGE; i++) {
            KeyValue found = page.getKvs(i);
            right = found.getKey().equals(Client.key(from + i))
                    && found.getValue().equals(Client.value(from + i));
        }
        if (!right) throw new IllegalStateException("the page from key " + from + " is wrong");
        return page.getHeader().getRevision();
    }
}
