package dev.muster.etcd.port;

import static dev.muster.etcd.port.Gateway.base64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EtcdPortTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    Path folder;

    private Gateway node;

    @AfterEach
    void stop() {
        node.close();
    }

    private void startOpen() throws IOException {
        node = new Gateway(folder, false, null);
    }

    private String[] login(String name, String password) {
        return new String[] {
            "Authorization",
            node.post("auth/authenticate", "{'name':'%s','password':'%s'}".formatted(name, password))
                    .getString("token")
        };
    }

    @Test
    void aPortThatNeedsAuthServesNobodyWithoutIt() throws IOException {
        node = new Gateway(folder, true, null);

        assertThat(node.post("kv/range", "{'key':<a>}").getString("error")).contains("muster.etcd.open=true");
        assertThat(node.post("auth/user/add", "{'name':'root'}").getInteger("code"))
                .isEqualTo(9);
    }

    @Test
    void anOpenPortGivesNoWayToTheRestOfTheNode() throws IOException {
        startOpen();
        assertThat(node.post("kv/put", "{'key':<a>}", "Origin", "http://localhost")
                        .getInteger("code"))
                .isEqualTo(7);
        assertThat(node.post("maintenance/snapshot", "").getInteger("code")).isEqualTo(7);
        node.post("auth/user/add", "{'name':'root','password':'mine'}");
        node.post("auth/user/grant", "{'user':'root','role':'root'}");
        node.post("auth/enable", "");
        String[] root = login("root", "mine");

        assertThat(node.post("auth/user/list", "", root).getJsonArray("users")).containsExactly("root");
        assertThat(node.post("maintenance/snapshot", "", root).getString("error"))
                .contains("muster.etcd.root-password");
        assertThat(node.post("cluster/member/remove", "{'ID':1}", root).getInteger("code"))
                .isEqualTo(7);
    }

    @Test
    void aWatcherThatLosesItsPermissionSeesNoMore() throws IOException {
        node = new Gateway(folder, true, "secret");
        await().atMost(PATIENCE).until(() -> node.store.state().accounts().isSetUp());
        String[] root = login("root", "secret");
        String large = "{'key':<a>,'value':'%s'}".formatted("x".repeat(40_000));
        assertThat(node.post("kv/put", large).getString("error")).isEqualTo("etcdserver: user name is empty");
        assertThat(node.post("kv/put", large, "Authorization", "stale").getString("error"))
                .isEqualTo("etcdserver: invalid auth token");
        node.post("auth/user/add", "{'name':'app','password':'other'}", root);
        node.post("auth/role/add", "{'name':'reader'}", root);
        node.post("auth/role/grant", "{'name':'reader','perm':{'key':<a>}}", root);
        node.post("auth/user/grant", "{'user':'app','role':'reader'}", root);
        Supplier<JsonObject> watch = node.stream("watch", "{'create_request':{'key':<a>}}", login("app", "other"));
        assertThat(watch.get().fieldNames()).containsExactly("header", "created");

        node.post("auth/role/delete", "{'role':'reader'}", root);
        node.post("kv/put", "{'key':<a>}", root);

        assertThat(watch.get().getString("cancel_reason"))
                .isEqualTo("rpc error: code = PermissionDenied desc = etcdserver: permission denied");
        assertThat(node.stream("maintenance/snapshot", "", root).get().getString("blob"))
                .isNotEmpty();
    }

    @Test
    void aLockPassesOnWhenItsLeaseExpiresAndAWaiterWithoutALeaseIsTold() throws IOException {
        startOpen();
        for (int id = 10; id <= 12; id++) node.post("lease/grant", "{'ID':%d,'TTL':600}".formatted(id));
        assertThat(node.post("lock/lock", "{'name':<m>,'lease':10}").getString("key"))
                .isEqualTo(base64("m/a"));
        CompletableFuture<JsonObject> second = node.begin("lock/lock", "{'name':<m>,'lease':11}");
        await().atMost(PATIENCE).until(() -> node.server.watchers() == 2);
        CompletableFuture<JsonObject> third = node.begin("lock/lock", "{'name':<m>,'lease':12}");
        await().atMost(PATIENCE).until(() -> node.server.watchers() == 4);

        node.post("lease/revoke", "{'ID':11}");
        assertThat(second.join().getString("error")).isEqualTo("mutex: session is expired");
        assertThat(third).isNotDone();
        node.post("lease/grant", "{'ID':13,'TTL':1}");
        node.post("kv/put", "{'key':<m/a>,'lease':13}");

        assertThat(third.orTimeout(1, TimeUnit.MINUTES).join().getString("key")).isEqualTo(base64("m/c"));
        await().atMost(PATIENCE).until(() -> node.server.watchers() == 0);
    }

    @Test
    void aLargeRevisionComesInFragmentsAndProgressOnlyBehindIt() throws IOException {
        startOpen();
        for (String key : List.of("a", "b", "c"))
            node.post("kv/put", "{'key':<%s>,'value':'%s'}".formatted(key, "x".repeat(1_200_000)));
        node.post("kv/deleterange", "{'key':<a>,'range_end':<d>}");
        Supplier<JsonObject> watch = node.stream(
                "watch",
                "{'create_request':{'key':<a>,'range_end':<d>,'start_revision':5,'prev_kv':true,'fragment':true}}{'progress_request':{}}");

        assertThat(watch.get().getBoolean("created")).isTrue();
        assertThat(Stream.generate(watch).limit(3).map(part -> part.getBoolean("fragment", false)))
                .containsExactly(true, true, false);
        JsonObject progress = watch.get();
        assertThat(progress.getString("watch_id")).isEqualTo("-1");
        assertThat(progress.getJsonObject("header").getString("revision")).isEqualTo("5");

        Supplier<JsonObject> quiet = node.stream("watch", "{'create_request':{'key':<z>,'progress_notify':true}}");
        assertThat(quiet.get().getBoolean("created")).isTrue();
        assertThat(quiet.get().fieldNames()).containsExactly("header");
    }

    @Test
    void jsonMayHaveUnknownFieldsButNoUnknownEnumAndNoAbsurdNumber() throws IOException {
        startOpen();
        assertThat(node.post("kv/put", "{'key':<a>,'other':1,'prevKv':true,'lease':null}")
                        .fieldNames())
                .containsExactly("header");
        assertThat(node.post("kv/range", "{'key':<a>,'sort_order':2,'sort_target':'MOD','limit':1.0}")
                        .getString("count"))
                .isEqualTo("1");
        assertThat(node.post("maintenance/alarm", "{'memberID':18446744073709551615}")
                        .fieldNames())
                .containsExactly("header");

        assertThat(node.post("kv/range", "{'other':1,'key':<a>,'sort_order':'UP'}")
                        .getInteger("code"))
                .isEqualTo(3);
        for (String number : List.of(
                "'1e999999999'",
                "['1e999999999']",
                "1e999999999",
                "'" + "9".repeat(2_000_000) + "'",
                "9".repeat(2_000_000)))
            assertThat(node.post("maintenance/alarm", "{'memberID':" + number + "}")
                            .getInteger("code"))
                    .isEqualTo(3);
    }

    @Test
    void noTransactionHaltsTheLogOrFillsTheHeap() throws IOException {
        startOpen();
        Function<Integer, String> nested = depth -> "{'success':[{'request_txn':".repeat(depth)
                + "{'success':[{'request_put':{'key':<a>}}]}" + "}]}".repeat(depth);
        assertThat(node.post("kv/txn", nested.apply(44)).getBoolean("succeeded"))
                .isTrue();
        for (int depth = 45; depth <= 50; depth++)
            assertThat(node.post("kv/txn", nested.apply(depth)).getString("error"))
                    .contains("cannot be read");

        node.post("kv/put", "{'key':<a>,'value':'%s'}".formatted("x".repeat(1_200_000)));
        String range = "{'request_range':{'key':<a>}}";
        assertThat(node.post("kv/txn", "{'success':[" + (range + ",").repeat(99) + range + "]}")
                        .getInteger("code"))
                .isEqualTo(8);
    }
}
