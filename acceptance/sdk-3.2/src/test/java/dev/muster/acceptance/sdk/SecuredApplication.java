package dev.muster.acceptance.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.nacos.api.NacosFactory;
import com.alibaba.nacos.api.config.ConfigService;
import com.alibaba.nacos.api.exception.NacosException;
import com.alibaba.nacos.api.naming.NamingService;
import dev.muster.acceptance.harness.Await;

/** Publishes and registers in a JVM of its own, because the SDK reads its HTTPS settings once, from system properties. */
final class SecuredApplication {
    private SecuredApplication() {}

    public static void main(String[] arguments) throws NacosException {
        ConfigService config = NacosFactory.createConfigService(System.getProperties());
        NamingService naming = NacosFactory.createNamingService(System.getProperties());
        Await.eventually(() -> naming.registerInstance("secured", Clients.instance(8001)));
        Await.eventually(() -> assertThat(config.publishConfig("secured", "DEFAULT_GROUP", "over TLS"))
                .isTrue());
        System.out.println("read " + config.getConfig("secured", "DEFAULT_GROUP", Clients.TIMEOUT_MS) + ", found "
                + Clients.ports(naming.getAllInstances("secured", false)));
        System.exit(0);
    }
}
