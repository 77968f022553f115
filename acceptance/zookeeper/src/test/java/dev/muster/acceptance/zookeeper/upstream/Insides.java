package dev.muster.acceptance.zookeeper.upstream;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.invoke.MethodHandles;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.MethodDelegation;
import net.bytebuddy.implementation.StubMethod;
import net.bytebuddy.matcher.ElementMatcher;
import net.bytebuddy.pool.TypePool;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.TestableZooKeeper;
import org.apache.zookeeper.Watcher.WatcherType;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.proto.CheckWatchesRequest;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.test.JMXEnv;

/** Replaces the helper methods with which two of ZooKeeper's test classes look into a server in their own JVM. */
public final class Insides {
    private Insides() {}

    /** Comes before those classes are loaded. */
    static void replace() throws IllegalAccessException {
        // The tests still expect the refusal itself; this would look for a count of it.
        replace(JMXEnv.class, "ZooKeeperQuotaTest", named("validateQuotaExceededMetrics"), StubMethod.INSTANCE);
        replace(
                ZooKeeper.class,
                "RemoveWatchesTest",
                namedOneOf("assertWatchers", "assertNoWatchers"),
                MethodDelegation.to(Insides.class));
    }

    private static void replace(
            Class<?> neighbour, String test, ElementMatcher<MethodDescription> methods, Implementation body)
            throws IllegalAccessException {
        var type = TypePool.Default.ofSystemLoader()
                .describe(neighbour.getPackageName() + "." + test)
                .resolve();
        MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup())
                .defineClass(new ByteBuddy()
                        .redefine(type, ClassFileLocator.ForClassLoader.ofSystemLoader())
                        .method(methods)
                        .intercept(body)
                        .make()
                        .getBytes());
    }

    public static void assertWatchers(ZooKeeper client, String path, WatcherType... types) throws InterruptedException {
        for (WatcherType type : types)
            assertThat(check(client, path, type)).as("%s", type).isEqualTo(Code.OK);
    }

    public static void assertNoWatchers(ZooKeeper client, String path, WatcherType... types)
            throws InterruptedException {
        for (WatcherType type : types)
            assertThat(check(client, path, type)).as("%s", type).isEqualTo(Code.NOWATCHER);
    }

    private static Code check(ZooKeeper client, String path, WatcherType type) throws InterruptedException {
        var request = new CheckWatchesRequest(path, type.getIntValue());
        return Code.get(((TestableZooKeeper) client)
                .submitRequest(new RequestHeader(0, OpCode.checkWatches), request, null, null)
                .getErr());
    }
}
