package dev.muster.bench.etcd;

import com.google.protobuf.ByteString;
import dev.muster.bench.measure.Sample;
import dev.muster.bench.measure.Stats;
import dev.muster.bench.measure.Timing;
import dev.muster.bench.measure.Workers;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Node;
import dev.muster.etcd.api.KeyValue;
import dev.muster.etcd.api.RangeRequest;
import dev.muster.etcd.api.RangeResponse;
import dev.muster.etcd.api.RequestOp;
import dev.muster.etcd.api.TxnRequest;
import java.util.List;
import java.util.stream.DoubleStream;

/** A fresh node with many keys: what a page of a list costs, its memory, and its restart. */
final class ManyKeys {
    /** As kube-apiserver pages its lists. */
    static final int PAGE = 500;

    private static final int KEYS_PER_TXN = 100;
    private static final int WRITERS = 4;

    private ManyKeys() {}

    static List<Sample> measure(Deployment servers, Timing timing, int keys) throws Exception {
        servers.install();
        servers.launch();
        servers.awaitServing();
        Node node = servers.node(0);
        double pageMillis;
        try (var client = new Client(servers.nodes(), 1)) {
            fill(client, keys);
            pageMillis = pages(client, keys, timing.measureSeconds());
        }
        double residentMegabytes = node.residentBytes() / 1e6;
        node.stop();
        long start = System.nanoTime();
        node.launch();
        servers.awaitServing();
        try (var client = new Client(servers.nodes(), 1)) {
            page(client, keys, keys - PAGE, 0);
        }
        double restartMillis = (System.nanoTime() - start) / 1e6;
        return List.of(
                Sample.of(pageMillis),
                Sample.of(residentMegabytes),
                Sample.of(restartMillis),
                Sample.of(node.residentBytes() / 1e6));
    }

    static void fill(Client client, int keys) {
        Workers.once(WRITERS, writer -> {
            for (int from = writer * KEYS_PER_TXN; from < keys; from += WRITERS * KEYS_PER_TXN) {
                TxnRequest.Builder txn = TxnRequest.newBuilder();
                for (int key = from; key < Math.min(keys, from + KEYS_PER_TXN); key++)
                    txn.addSuccess(RequestOp.newBuilder().setRequestPut(Client.put(key)));
                client.call(writer, Client.TXN, txn.build());
            }
            return true;
        });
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
                RangeRequest.newBuilder()
                        .setKey(Client.key(from))
                        .setRangeEnd(ByteString.copyFromUtf8("/bench0"))
                        .setLimit(PAGE)
                        .setRevision(revision)
                        .build());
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
