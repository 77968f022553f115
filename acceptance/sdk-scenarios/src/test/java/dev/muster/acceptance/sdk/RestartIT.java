package dev.muster.acceptance.sdk;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.sdk.Clients.TIMEOUT_MS;
import static dev.muster.acceptance.sdk.Clients.instance;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.nacos.api.config.ConfigService;
import com.alibaba.nacos.api.exception.NacosException;
import com.alibaba.nacos.api.naming.NamingService;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** With authentication on, which the scenarios on the shared node have off. */
class RestartIT {
    private static final Object[] LOGIN = {"username", "app", "password", "p&ss word"};

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @RegisterExtension
    final Clients clients = new Clients();

    @Test
    void registrationsSubscriptionsAndListenersComeBackAfterTheServerIsKilled() throws Exception {
        Node node = sandbox.node().set(Node.AUTH_ENABLED, true).start();
        node.addUser("app", "p&ss word", ":*:*/survivor", "rw", ":*:config/absent", "w");
        var pushes = new Pushes();
        clients.naming(node.address(), LOGIN).subscribe("survivor", pushes);
        clients.naming(node.address(), LOGIN).registerInstance("survivor", instance(8001));
        ConfigService config = clients.config(node.address(), LOGIN);
        Contents contents = Contents.listen(config, "survivor");
        node.api().publish("survivor", "before");
        pushes.awaitPorts(8001);
        contents.awaitExactly("before");

        node.kill();
        node.start();

        eventually(() -> assertThat(node.api().ports("survivor")).containsExactly(8001));
        NamingService naming = clients.naming(node.address(), LOGIN);
        naming.registerInstance("survivor", instance(8002));
        pushes.awaitPorts(8001, 8002);
        assertThat(node.api().read("survivor")).isEqualTo("before");
        node.api().publish("survivor", "after");
        contents.awaitExactly("before", "after");

        assertThat(config.getConfig("survivor", GROUP, TIMEOUT_MS)).isEqualTo("after");
        assertThatThrownBy(() -> config.getConfig("forbidden", GROUP, TIMEOUT_MS))
                .isInstanceOfSatisfying(
                        NacosException.class, e -> assertThat(e.getErrCode()).isEqualTo(403));
        assertThatThrownBy(() -> naming.registerInstance("forbidden", instance(8003)))
                .hasMessageContaining("may not write");
    }
}
