package dev.muster.etcd.port;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.etcd.rpc.Rpc;
import dev.muster.etcd.rpc.Wire;
import dev.muster.grpc.Status;
import io.vertx.core.http.HttpServerRequest;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StrangersTest {
    /** Does nothing, and says yes to everything. */
    private static <T> T idle(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> true));
    }

    private static Rpc call() {
        return new Rpc(null, idle(HttpServerRequest.class), idle(Wire.class), false, (startedNanos, status) -> {});
    }

    @Test
    void theOldestCallFailsOnlyIfNoneHasEnded() {
        Strangers strangers = new Strangers();
        List<Rpc> calls = Stream.generate(StrangersTest::call).limit(2048).toList();
        calls.forEach(strangers::add);
        calls.get(5).fail(Status.UNKNOWN.because("gone"));
        strangers.add(call());
        assertThat(calls).filteredOn(Rpc::isOver).containsExactly(calls.get(5));
        strangers.add(call());
        assertThat(calls).filteredOn(Rpc::isOver).containsExactly(calls.get(0), calls.get(5));
    }
}
