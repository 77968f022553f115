package dev.muster.acceptance.sdk;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.nacos.api.NacosFactory;
import com.alibaba.nacos.api.exception.NacosException;
import com.alibaba.nacos.api.lock.LockService;
import com.alibaba.nacos.api.lock.model.LockInstance;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LockIT {
    private static final long LONG_MS = 600_000;

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private static Node node;
    private static LockService locks;

    @BeforeAll
    static void connect() throws IOException, NacosException {
        node = sandbox.node().start();

        locks = Clients.create(() -> NacosFactory.createLockService(Clients.properties(node.address())));
        awaitConnection();
    }

    @AfterAll
    static void disconnect() throws NacosException {
        locks.shutdown();
    }

    @Test
    void oneOfManyCallersGetsALockAndTheNextOnlyAfterItIsReleased() throws Exception {
        LockInstance lock = lock("contended", LONG_MS);
        ExecutorService threads = Executors.newFixedThreadPool(8);
        Callable<Boolean> attempt = () -> locks.lock(lock);
        assertThat(threads.invokeAll(Collections.nCopies(8, attempt)))
                .map(result -> result.get())
                .containsOnlyOnce(true);
        threads.shutdown();

        assertThat(locks.unLock(lock)).isTrue();
        assertThat(locks.unLock(lock)).isFalse();
        assertThat(locks.lock(lock)).isTrue();
    }

    @Test
    void aLockIsFreeWhenItsLeaseHasEnded() throws NacosException {
        assertThat(locks.lock(lock("brief", 300))).isTrue();

        eventually(() -> assertThat(locks.lock(lock("brief", LONG_MS))).isTrue());
        assertThat(locks.lock(lock("brief", 300))).isFalse();
    }

    @Test
    void aLockOutlastsACrash() throws Exception {
        assertThat(locks.lock(lock("durable", LONG_MS))).isTrue();

        node.kill();
        node.start();
        awaitConnection();

        assertThat(locks.lock(lock("durable", LONG_MS))).isFalse();
    }

    @Test
    void aKeyThatIsTooLongIsRefusedWithTheLimit() {
        assertThatThrownBy(() -> locks.lock(lock("k".repeat(513), LONG_MS))).hasMessageContaining("at most 512");
    }

    private static void awaitConnection() {
        eventually(() -> assertThat(locks.unLock(lock("never held", 1))).isFalse());
    }

    private static LockInstance lock(String key, long leaseMs) {
        return new LockInstance(key, leaseMs, "NACOS_LOCK");
    }
}
