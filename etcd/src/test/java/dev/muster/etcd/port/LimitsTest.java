package dev.muster.etcd.port;

import static dev.muster.etcd.store.Commands.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Message;
import dev.muster.etcd.api.RangeRequest;
import dev.muster.etcd.api.RangeResponse;
import dev.muster.etcd.api.RequestOp;
import dev.muster.etcd.api.TxnRequest;
import dev.muster.etcd.api.TxnResponse;
import dev.muster.etcd.store.Ranges;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The limits that the manual states, and responses that are too large for one turn of a loop. */
@Timeout(120)
class LimitsTest {
    @TempDir
    Path folder;

    private Gateway node;

    @BeforeEach
    void start() throws IOException {
        node = new Gateway(folder, false, null);
    }

    @AfterEach
    void stop() {
        node.close();
    }

    private JsonObject putMany(int from, int count) {
        return node.post(
                "kv/txn",
                IntStream.range(from, from + count)
                        .mapToObj(key -> "{'request_put':{'key':<k%05d>,'value':'%s'}}".formatted(key, "x".repeat(200)))
                        .collect(Collectors.joining(",", "{'success':[", "]}")));
    }

    @Test
    void writesTransactionsAndLeasesEndAtTheirLimits() {
        String put = "{'key':<a>,'value':'%s'}";
        int base64Limit = 1536 * 1024 / 3 * 4;
        assertThat(node.post("kv/put", put.formatted("x".repeat(base64Limit - 32)))
                        .fieldNames())
                .containsExactly("header");
        assertThat(node.post("kv/put", put.formatted("x".repeat(base64Limit))).getString("error"))
                .isEqualTo("etcdserver: request is too large");
        assertThat(putMany(0, 128).getBoolean("succeeded")).isTrue();
        assertThat(putMany(0, 129).getString("error")).isEqualTo("etcdserver: too many operations in txn request");
        assertThat(node.post("lease/grant", "{'TTL':1}").getString("TTL")).isEqualTo("2");
        assertThat(node.post("lease/grant", "{'TTL':9000000000}").getString("TTL"))
                .isEqualTo("9000000000");
        assertThat(node.post("lease/grant", "{'TTL':9000000001}").getString("error"))
                .isEqualTo("etcdserver: too large lease TTL");
    }

    @Test
    void aConnectionBeyondTheLimitIsClosed() {
        node.admits = false;
        assertThatThrownBy(() -> node.post("kv/range", "{'key':<a>}")).hasCauseInstanceOf(IOException.class);
    }

    @Test
    void aCallWithoutAUserMayBeSixteenKibibytes() {
        node.post("auth/user/add", "{'name':'root','password':'mine'}");
        node.post("auth/user/grant", "{'user':'root','role':'root'}");
        node.post("auth/enable", "");
        String list = "{'padding':'%s'}";
        assertThat(node.post("cluster/member/list", list.formatted("x".repeat(16_000)))
                        .fieldNames())
                .contains("members");
        assertThat(node.post("cluster/member/list", list.formatted("x".repeat(17_000)))
                        .getInteger("code"))
                .isEqualTo(8);
    }

    @Test
    void aLargeRangeAndALargeRevisionArriveWholeAndInOrder() throws IOException {
        for (int from = 0; from < 5000; from += 125) putMany(from, 125);
        assertThat(node.post("kv/range", "{'key':<k>,'range_end':<l>}")
                        .getJsonArray("kvs")
                        .size())
                .isEqualTo(5000);
        RangeRequest range = RangeRequest.newBuilder()
                .setKey(bytes("k"))
                .setRangeEnd(bytes("l"))
                .build();
        RangeResponse expected = Ranges.read(node.store.state().space(), range).build();
        assertThat(RangeResponse.parseFrom(call("Range", range)).toBuilder()
                        .clearHeader()
                        .build()
                        .equals(expected))
                .isTrue();
        TxnRequest txn = TxnRequest.newBuilder()
                .addSuccess(RequestOp.newBuilder().setRequestRange(range))
                .build();
        assertThat(TxnResponse.parseFrom(call("Txn", txn))
                        .getResponses(0)
                        .getResponseRange()
                        .getKvsList()
                        .equals(expected.getKvsList()))
                .isTrue();

        node.post("kv/deleterange", "{'key':<k>,'range_end':<l>}");
        Supplier<JsonObject> watch = node.stream(
                "watch",
                "{'create_request':{'key':<k>,'range_end':<l>,'start_revision':42,'watch_id':3}}{'progress_request':{}}");
        assertThat(watch.get().getBoolean("created")).isTrue();
        JsonObject deletions = watch.get();
        assertThat(deletions.getString("watch_id")).isEqualTo("3");
        assertThat(deletions.getJsonArray("events").size()).isEqualTo(5000);
        assertThat(watch.get().getString("watch_id")).isEqualTo("-1");
        putMany(0, 1);
        assertThat(watch.get().getJsonArray("events")).hasSize(1);
    }

    private byte[] call(String method, Message request) {
        Buffer frame = node.grpc("/etcdserverpb.KV/" + method, request);
        assertThat(frame.getInt(1)).isEqualTo(frame.length() - 5);
        return frame.getBytes(5, frame.length());
    }
}
