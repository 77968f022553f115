package dev.muster.bench.nacos;

import static dev.muster.bench.nacos.Fixtures.CONFIG_BYTES;

import dev.muster.bench.measure.Effort;
import dev.muster.bench.measure.Fanout;
import dev.muster.bench.measure.Metric;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Suite;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.servers.Deployment;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** One node with a 1 GB heap under thousands of connections that all want the same thing at once. */
public final class Crowds {
    private Crowds() {}

    public static Suite suite(Path nacos, Path muster, int percent) {
        int listeners = 50 * percent;
        String to = String.format(Locale.ROOT, " to %,d connections", listeners);
        List<Row> rows = List.of(
                Row.of(
                        "config-fanout",
                        Effort.of(8, 2),
                        Fanout.metrics("A config change" + to, Metric.NO_TARGET),
                        (servers, timing) -> configChange(servers, timing, listeners)),
                Row.of(
                                "instance-fanout",
                                Effort.of(8, 2),
                                Fanout.metrics("An instance change" + to, Metric.NO_TARGET),
                                (servers, timing) -> instanceChange(servers, timing, listeners))
                        .withVariants(),
                Storm.row("small-storm", 20 * percent),
                Storm.row("storm", 100 * percent));
        return new Suite(
                "crowds",
                "Crowds beside Nacos",
                1,
                NacosSide.both(nacos, "-Xms1g -Xmx1g -Xmn512m"),
                List.of(new MusterSide(muster, "-Xmx1g")),
                rows);
    }

    /** The push names the config only, so a listener has been told once it has read the new content. */
    private static List<Sample> configChange(Deployment servers, Timing timing, int count) throws Exception {
        var fanout = new Fanout(servers, timing, count);
        String dataId = Fixtures.newName("fanout");
        try (var client = new RawClient()) {
            RawConnection writer = client.connect(servers.node(0));
            List<RawConnection> listeners = client.connect(servers.node(0), count);
            client.forEach(0, count, i -> {
                RawConnection listener = listeners.get(i);
                IntConsumer holds = teller(fanout);
                return listener.listen(
                        dataId,
                        push -> listener.read(dataId)
                                .onSuccess(content -> holds.accept((int) Fixtures.revisionOf(content)))
                                .onFailure(cause -> fanout.fail(cause.toString())));
            });
            return fanout.measure(
                    number -> client.await(() -> writer.publish(dataId, Fixtures.content(number, CONFIG_BYTES))));
        }
    }

    /** The service has ten instances. One of them bears the marked revision after every other change. */
    private static List<Sample> instanceChange(Deployment servers, Timing timing, int count) throws Exception {
        var fanout = new Fanout(servers, timing, count);
        String service = Fixtures.newName("fanout");
        try (var client = new RawClient()) {
            List<RawConnection> owners = client.connect(servers.node(0), 10);
            client.forEach(0, owners.size(), i -> owners.get(i).register(service, Fixtures.instance(i, 1, true)));
            List<RawConnection> subscribers = client.connect(servers.node(0), count);
            client.forEach(0, count, i -> {
                IntConsumer holds = teller(fanout);
                return subscribers.get(i).subscribe(service, push -> {
                    int latest = fanout.change();
                    if (push.marked() == latest % 2) holds.accept(latest);
                });
            });
            return fanout.measure(number -> {
                long revision = number % 2 == 1 ? PushStream.MARKED_REVISION : 1;
                client.await(() -> owners.get(0).register(service, Fixtures.instance(0, revision, true)));
            });
        }
    }

    /** Takes the number of the change that one listener now holds. A server may push the same change again. */
    private static IntConsumer teller(Fanout fanout) {
        var held = new AtomicInteger();
        return number -> {
            if (number == fanout.change() && held.getAndSet(number) != number) fanout.told(true);
        };
    }
}
