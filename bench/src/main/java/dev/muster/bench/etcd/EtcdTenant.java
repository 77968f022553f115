package dev.muster.bench.etcd;

import dev.muster.bench.measure.Values;
import dev.muster.etcd.api.Nothing;
import dev.muster.etcd.api.PutRequest;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Heavy calls to one port. Each kind has a connection of its own, blocks, and tells whether its reply was right. */
public final class EtcdTenant implements AutoCloseable {
    private final Client client;
    private final int keys;

    public EtcdTenant(int port, int keys) {
        this.client = new Client(List.of(port, port, port));
        this.keys = keys;
    }

    public void fill() {
        client.fill(keys);
    }

    public boolean rangeAll() {
        return holdsEveryValue(client.weigh(0, Client.RANGE, Client.rangeFrom(0).build()));
    }

    public boolean snapshot() {
        return holdsEveryValue(client.weigh(1, Client.SNAPSHOT, Nothing.getDefaultInstance()));
    }

    public boolean put() {
        PutRequest put = Client.put(ThreadLocalRandom.current().nextInt(keys));
        return client.call(2, Client.PUT, put).getHeader().getRevision() > 0;
    }

    private boolean holdsEveryValue(long bytes) {
        return bytes > (long) keys * Values.BYTES;
    }

    @Override
    public void close() {
        client.close();
    }
}
