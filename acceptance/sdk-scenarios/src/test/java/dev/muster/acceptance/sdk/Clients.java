package dev.muster.acceptance.sdk;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.nacos.api.NacosFactory;
import com.alibaba.nacos.api.config.ConfigService;
import com.alibaba.nacos.api.exception.NacosException;
import com.alibaba.nacos.api.naming.NamingService;
import com.alibaba.nacos.api.naming.pojo.Instance;
import dev.muster.acceptance.harness.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Makes the SDK clients of one test and shuts them down after it. Properties are given as name, value, name, value. */
public final class Clients implements AfterEachCallback {
    /** Tags a test of an API that the 1.x SDK lacks. */
    static final String SINCE_2 = "since-2";

    public static final long TIMEOUT_MS = 30_000;

    private final List<Shutdown> open = new ArrayList<>();

    public NamingService naming(String address, Object... properties) throws NacosException {
        NamingService naming = create(() -> NacosFactory.createNamingService(properties(address, properties)));
        open.add(naming::shutDown);
        eventually(() -> assertThat(naming.getServerStatus()).isEqualTo("UP"));
        return naming;
    }

    public ConfigService config(String address, Object... properties) throws NacosException {
        ConfigService config = create(() -> NacosFactory.createConfigService(properties(address, properties)));
        open.add(config::shutDown);
        // The config client connects on first use, and fails calls if that takes a loaded machine too long.
        eventually(() -> assertThat(config.removeConfig("absent", "absent")).isTrue());
        return config;
    }

    /**
     * Every client in a JVM with concurrent tests must be made through this. The SDK's plugin loader shows other threads
     * its cache while it is half filled, and a client made just then finds "No server list provider".
     */
    static synchronized <T> T create(Factory<T> factory) throws NacosException {
        return factory.create();
    }

    interface Factory<T> {
        T create() throws NacosException;
    }

    public static Instance instance(int port) {
        var instance = new Instance();
        instance.setIp("127.0.0.1");
        instance.setPort(port);
        return instance;
    }

    public static List<Integer> ports(List<Instance> instances) {
        return instances.stream().map(Instance::getPort).sorted().toList();
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        // All at once, because a 1.x client takes seconds over it.
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<Void>> shutdowns = threads.invokeAll(open);
        threads.shutdown();
        open.clear();
        for (Future<Void> shutdown : shutdowns) {
            shutdown.get();
        }
    }

    private interface Shutdown extends Callable<Void> {
        void run() throws NacosException;

        @Override
        default Void call() throws NacosException {
            run();
            return null;
        }
    }

    static Properties properties(String address, Object... more) {
        var properties = new Properties();
        properties.put("serverAddr", address);
        // A busy machine can use up the 3 s that the SDK gives a call. The 1.x SDK has no such settings.
        for (String kind : List.of("naming", "config", "lock")) {
            properties.put(kind + "RequestTimeout", String.valueOf(TIMEOUT_MS));
        }
        properties.putAll(Json.object(more));
        return properties;
    }
}
