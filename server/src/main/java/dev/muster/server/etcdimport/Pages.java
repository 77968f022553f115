package dev.muster.server.etcdimport;

import com.google.protobuf.ByteString;
import dev.muster.etcd.api.KeyValue;
import dev.muster.etcd.api.RangeRequest;
import dev.muster.etcd.api.RangeResponse;
import java.io.IOException;
import java.util.List;

/** All keys of a store as they were at one revision, in key order. The pages adapt to the size of the values. */
final class Pages {
    private static final ByteString ZERO = ByteString.copyFrom(new byte[1]);
    private static final long FIRST_KEYS = 16;
    private static final long MOST_KEYS = 20_000;
    private static final long WANTED_BYTES = 8 << 20;

    private final EtcdClient store;
    private final long revision;
    private ByteString from = ZERO;
    private long limit = FIRST_KEYS;
    private boolean more = true;

    Pages(EtcdClient store, long revision) {
        this.store = store;
        this.revision = revision;
    }

    /** The number of keys and the revision, linearizably. */
    static RangeResponse count(EtcdClient store) throws IOException, InterruptedException {
        return range(store, RangeRequest.newBuilder().setKey(ZERO).setCountOnly(true));
    }

    boolean hasNext() {
        return more;
    }

    List<KeyValue> next() throws IOException, InterruptedException {
        while (true) {
            RangeResponse page;
            try {
                page = range(
                        store,
                        RangeRequest.newBuilder()
                                .setKey(from)
                                .setRevision(revision)
                                .setLimit(limit));
            } catch (EtcdClient.TooLargeException e) {
                if (limit == 1) throw new IOException("a value is too large to be copied", e);
                limit = Math.max(1, limit / 16);
                continue;
            }
            more = page.getMore();
            if (more) from = page.getKvs(page.getKvsCount() - 1).getKey().concat(ZERO);
            long fitting = limit * WANTED_BYTES / Math.max(1, page.getSerializedSize());
            limit = Math.max(1, Math.min(fitting, Math.min(4 * limit, MOST_KEYS)));
            return page.getKvsList();
        }
    }

    private static RangeResponse range(EtcdClient store, RangeRequest.Builder request)
            throws IOException, InterruptedException {
        return store.call("/etcdserverpb.KV/Range", request.setRangeEnd(ZERO).build(), RangeResponse.parser());
    }
}
