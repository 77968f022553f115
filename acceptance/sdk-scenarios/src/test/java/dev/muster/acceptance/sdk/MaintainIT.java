package dev.muster.acceptance.sdk;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.sdk.Clients.instance;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.alibaba.nacos.api.NacosFactory;
import com.alibaba.nacos.api.naming.NamingMaintainService;
import com.alibaba.nacos.api.naming.NamingService;
import com.alibaba.nacos.api.naming.pojo.Instance;
import com.alibaba.nacos.api.naming.pojo.Service;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.SharedNode;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@ExtendWith(SharedNode.class)
@Execution(ExecutionMode.CONCURRENT)
@SuppressWarnings("deprecation") // The 3.x SDK would have users move to a client of its own.
class MaintainIT {
    @RegisterExtension
    final Clients clients = new Clients();

    @Test
    void theMaintainServiceManagesAServiceAndItsInstance(Node node) throws Exception {
        var properties = new Properties();
        properties.putAll(
                Map.of("serverAddr", node.address(), "username", Node.ADMIN, "password", Node.ADMIN_PASSWORD));
        NamingMaintainService operator = Clients.create(() -> NacosFactory.createMaintainService(properties));
        try {
            eventually(() -> operator.createService("maintained", "shop", 0.25f));
            operator.updateService("maintained", "shop", 0.5f, Map.of("team", "billing"));
            Service service = operator.queryService("maintained", "shop");
            assertThat(service.getProtectThreshold()).isEqualTo(0.5f);
            assertThat(service.getMetadata()).isEqualTo(Map.of("team", "billing"));

            NamingService provider = clients.naming(node.address());
            provider.registerInstance("maintained", "shop", versioned("1", 1));
            operator.updateInstance("maintained", "shop", versioned("1", 7));
            provider.registerInstance("maintained", "shop", versioned("2", 1));
            assertThat(provider.getAllInstances("maintained", "shop", false))
                    .extracting(Instance::getWeight, Instance::getMetadata)
                    .containsExactly(tuple(7.0, Map.of("version", "2")));

            provider.deregisterInstance("maintained", "shop", instance(8001));
            assertThat(operator.deleteService("maintained", "shop")).isTrue();
        } finally {
            operator.shutDown();
        }
    }

    private static Instance versioned(String version, double weight) {
        Instance instance = instance(8001);
        instance.setWeight(weight);
        instance.setMetadata(Map.of("version", version));
        return instance;
    }
}
