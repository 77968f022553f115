package dev.muster.etcd.port;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.ByteString;
import dev.muster.access.login.PasswordChecks;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.QuickLog;
import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import dev.muster.etcd.api.LoadRequest;
import dev.muster.etcd.api.Member;
import dev.muster.etcd.duty.Duties;
import dev.muster.etcd.duty.Retention;
import dev.muster.etcd.rpc.Headers;
import dev.muster.etcd.rpc.Loop;
import dev.muster.etcd.rpc.Meter;
import dev.muster.etcd.rpc.Method;
import dev.muster.etcd.rpc.Workers;
import dev.muster.etcd.service.Services;
import dev.muster.etcd.service.Snapshots;
import dev.muster.etcd.service.Tokens;
import dev.muster.etcd.store.EtcdError;
import dev.muster.etcd.store.EtcdMachine;
import dev.muster.etcd.store.Store;
import dev.muster.etcd.watch.Watchers;
import dev.muster.fuzz.EventLoop;
import dev.muster.fuzz.Exchange;
import dev.muster.fuzz.Fake;
import dev.muster.fuzz.Machines;
import dev.muster.fuzz.Parts;
import dev.muster.fuzz.Target;
import dev.muster.grpc.Intake;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Calls on the etcd port, from their bytes through a real log to the key space. A part is a route of the JSON gateway, a
 * space and JSON; or a gRPC path, a space and protobuf.
 */
class EtcdFuzzTest extends Target {
    private static final Pattern MAY_WAIT = Pattern.compile("(?i)watch|keepalive|lock$|campaign|observe");

    /** One slows wrong passwords down on purpose, and the other reads nothing. */
    private static final Pattern LEFT_OUT = Pattern.compile("(?i)authenticate|snapshot");

    private static final String GRANT = "lease/grant {\"ID\":7,\"TTL\":\"600\"}";
    private static final String PUT = "kv/put {\"key\":\"YQ==\",\"value\":\"MQ==\",\"lease\":\"7\",\"prev_kv\":true}";
    private static final String CAMPAIGN = "election/campaign {\"name\":\"ZQ==\",\"lease\":7,\"value\":\"MQ==\"}";
    private static final String ROLE = "auth/role/add {\"name\":\"root\"}";
    private static final String USER = "auth/user/add {\"name\":\"root\",\"options\":{\"no_password\":true}}";
    private static final List<String> REQUESTS = List.of("""
            kv/range {"key":"AA==","range_end":"AA==","limit":1,"revision":2,"sort_order":"DESCEND","sort_target":4,"min_mod_revision":1}
            kv/txn {"compare":[{"key":"YQ==","target":"MOD","result":"GREATER","mod_revision":1}],"success":[{"requestTxn":{"success":[{"request_put":{"key":"Yg=="}},{"request_range":{"key":"YQ==","count_only":true}}]}}],"failure":[{"request_delete_range":{"key":"YQ=="}}]}
            kv/put {"key":"YQ==","ignore_value":true,"ignore_lease":true}
            kv/compaction {"revision":2,"physical":true}
            lease/timetolive {"ID":7,"keys":true}
            maintenance/hashkv {"revision":0}
            maintenance/alarm {"action":"DEACTIVATE","alarm":"NOSPACE"}
            auth/role/grant {"name":"root","perm":{"permType":"READWRITE","key":"YQ==","range_end":"Yg=="}}
            auth/role/revoke {"role":"root","key":"YQ==","range_end":"Yg=="}
            auth/user/grant {"user":"root","role":"root"}
            auth/user/changepw {"name":"root","hashedPassword":""}
            kv/deleterange {"key":"YQ==","range_end":"Yw==","prev_kv":true}
            lease/revoke {"ID":7}""".split("\n", -1));

    private static final EtcdMachine MACHINE = new EtcdMachine();
    private static final Reset RESET = new Reset();

    private static EventLoop events;
    private static LogNode log;
    private static Duties duties;
    private static Workers workers;
    private static List<Method<?>> methods;
    private static Endpoint endpoint;

    /** Empties the store on the log's thread. */
    private static final class Reset implements StateMachine<Boolean> {
        @Override
        public int id() {
            return 99;
        }

        @Override
        public Boolean apply(ByteString command, Stamp stamp) throws IOException {
            MACHINE.restore(Machines.image(new EtcdMachine()).newInput());
            return true;
        }

        @Override
        public Image capture() {
            return out -> {};
        }

        @Override
        public void restore(InputStream image) {}
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        events = new EventLoop();
        log = QuickLog.open(folder, List.of(MACHINE, RESET));
        Store store = new Store(log, MACHINE, () -> 16 << 10);
        duties = new Duties(store, new Retention(Duration.ZERO, 0), null, null);
        workers = new Workers(1, 16 << 20);
        Loop loop = new Loop(events.context, store, new Headers(log), workers);
        Watchers watchers = new Watchers(MACHINE, loop::later, new LongAdder(), 1 << 20);
        MACHINE.listen(watchers);
        Duration hour = Duration.ofHours(1);
        Tokens tokens = new Tokens(hour, System::currentTimeMillis);
        PasswordChecks noHashing = new PasswordChecks(job -> {
            throw EtcdError.TOO_MANY_REQUESTS.exception();
        });
        Member self = Member.newBuilder().addPeerURLs("http://127.0.0.1:1").build();
        methods = new Services(self, noHashing, tokens, new Snapshots(), false, hour).methods(loop, watchers);
        Gate gate = new Gate(new PortOptions(List.of(), 0, null, false, false, null, hour, hour), tokens, true);
        Meter meter = (startedNanos, status) -> {};
        endpoint = new Endpoint(
                loop,
                gate,
                new Intake(1 << 20),
                new Probes(loop, gate, () -> 0),
                methods,
                Fake.of(EtcdPort.Host.class, (method, arguments) -> meter));
    }

    @AfterAll
    static void stop() {
        duties.close();
        workers.close();
        log.close();
        events.close();
    }

    static Stream<byte[]> seeds() {
        byte[] load = Parts.message(
                        LoadRequest.class,
                        "id: 1 last: true revision: 9 leases { ID: 3 TTL: 60 } kvs { key: 'a' create_revision: 2 mod_revision: 4 version: 2 lease: 3 }")
                .toByteArray();
        return Stream.of(
                        REQUESTS.stream()
                                .map(request -> request.startsWith("auth")
                                        ? Parts.of(ROLE, USER, request)
                                        : Parts.of(GRANT, PUT, request)),
                        methods.stream()
                                .flatMap(method -> method.routes().stream().limit(1))
                                .map(route -> Parts.of(route + " {}")),
                        Stream.of(
                                Parts.of(
                                        GRANT,
                                        PUT,
                                        "watch {\"create_request\":{\"key\":\"YQ==\",\"range_end\":\"AA==\",\"start_revision\":1,\"filters\":[\"NODELETE\"],\"prev_kv\":true,\"watch_id\":5,\"fragment\":true}} {\"progress_request\":{}} {\"cancel_request\":{\"watch_id\":6}}",
                                        PUT),
                                Parts.of(
                                        GRANT,
                                        CAMPAIGN,
                                        "election/observe {\"name\":\"ZQ==\"}",
                                        "election/proclaim {\"leader\":{\"name\":\"ZQ==\",\"key\":\"ZS83\",\"rev\":2,\"lease\":7}}"),
                                Parts.of(
                                        GRANT,
                                        "lock/lock {\"name\":\"bA==\",\"lease\":7}",
                                        "lease/keepalive {\"ID\":7}"),
                                Parts.of("cluster/member/add {\"peerURLs\":[\"http://127.0.0.1:9849/\"]}"),
                                Parts.of("kv/txn " + "{\"success\":[{\"request_txn\":".repeat(60) + "{}"
                                        + "}]}".repeat(60)),
                                Parts.join(List.of(
                                        Parts.bytes(Services.IMPORT + " " + Parts.text(load)),
                                        Parts.of("kv/range {\"key\":\"YQ==\"}"))),
                                Parts.of("/etcdserverpb.KV/Put \n\1a\22\1b")))
                .flatMap(seeds -> seeds);
    }

    @Test
    void theSeedsSucceed() throws IOException {
        assertThat(serve(Parts.of(Stream.concat(Stream.of(GRANT, PUT, ROLE, USER), REQUESTS.stream())
                        .toArray(String[]::new))))
                .hasSize(4 + REQUESTS.size())
                .allSatisfy(answer -> assertThat(answer).startsWith("200 "));
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws Throwable {
        check(input.length, () -> serve(input));
    }

    private static List<String> serve(byte[] input) throws IOException {
        List<Exchange> waiting = new ArrayList<>();
        List<String> answers = new ArrayList<>();
        try {
            for (byte[] part : Parts.split(input)) {
                String[] call = Parts.text(part).split(" ", 2);
                if (call.length < 2 || LEFT_OUT.matcher(call[0]).find()) continue;
                Exchange exchange = send(call[0], Parts.bytes(call[1]));
                if (MAY_WAIT.matcher(call[0]).find()) {
                    waiting.add(exchange);
                    settle();
                } else {
                    answers.add(exchange.answer());
                }
            }
            Machines.requireRestorable(MACHINE);
        } finally {
            if (!waiting.isEmpty()) {
                events.run(() -> waiting.forEach(Exchange::close));
                settle();
            }
            log.propose(RESET, ByteString.EMPTY).join().orThrow();
        }
        return answers;
    }

    private static Exchange send(String path, byte[] body) {
        boolean grpc = path.startsWith("/");
        Exchange exchange = grpc
                ? Exchange.grpc(Exchange.connection(), path)
                : new Exchange(Exchange.connection(), HttpMethod.POST, "/v3/" + path);
        events.run(() -> exchange.open(endpoint::handle));
        // The endpoint may pause a request while it asks the log who the caller is.
        if (MACHINE.state().accounts().enabled()) settle();
        events.run(() -> exchange.send(grpc ? Exchange.grpcFrame(body) : body).end());
        return exchange;
    }

    /** Lets a call take a few turns through the log and the loop. */
    private static void settle() {
        for (int turn = 0; turn < 4; turn++) {
            log.catchUp().join();
            events.run(() -> {});
        }
    }
}
