package dev.muster.acceptance.sdk;

import static dev.muster.acceptance.harness.Await.throughout;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.sdk.Clients.TIMEOUT_MS;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.nacos.api.config.ConfigService;
import com.alibaba.nacos.common.utils.MD5Utils;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.SharedNode;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@ExtendWith(SharedNode.class)
@Execution(ExecutionMode.CONCURRENT)
class ConfigIT {
    @RegisterExtension
    final Clients clients = new Clients();

    private final Node node;

    ConfigIT(Node node) {
        this.node = node;
    }

    @Test
    void aConfigIsPublishedReadAndRemoved() throws Exception {
        ConfigService config = clients.config(node.address());
        assertThat(config.getConfig("app.yaml", GROUP, TIMEOUT_MS)).isNull();

        assertThat(config.publishConfig("app.yaml", GROUP, "a: 1", "yaml")).isTrue();
        assertThat(config.getConfig("app.yaml", GROUP, TIMEOUT_MS)).isEqualTo("a: 1");
        assertThat(node.api().tryRead("app.yaml").header("Config-Type")).isEqualTo("yaml");

        assertThat(config.removeConfig("app.yaml", GROUP)).isTrue();
        assertThat(config.getConfig("app.yaml", GROUP, TIMEOUT_MS)).isNull();
    }

    @Test
    void aListenerHearsOfCreationChangeAndRemoval() throws Exception {
        ConfigService writer = clients.config(node.address());
        Contents contents = Contents.listen(clients.config(node.address()), "heard");

        writer.publishConfig("heard", GROUP, "one");
        contents.awaitExactly("one");
        writer.publishConfig("heard", GROUP, "two");
        contents.awaitExactly("one", "two");
        writer.removeConfig("heard", GROUP);
        contents.awaitExactly("one", "two", null);
    }

    @Test
    void groupsNamespacesAndLetterCaseKeepConfigsApart() throws Exception {
        ConfigService standard = clients.config(node.address());
        ConfigService staging = clients.config(node.address(), "namespace", "staging");
        Contents inStaging = Contents.listen(staging, "twin");

        standard.publishConfig("twin", GROUP, "plain");
        standard.publishConfig("Twin", GROUP, "capital");
        standard.publishConfig("twin", "billing", "billing");
        staging.publishConfig("twin", GROUP, "staging");

        inStaging.awaitExactly("staging");
        assertThat(standard.getConfig("twin", GROUP, TIMEOUT_MS)).isEqualTo("plain");
        assertThat(standard.getConfig("Twin", GROUP, TIMEOUT_MS)).isEqualTo("capital");
        assertThat(standard.getConfig("twin", "billing", TIMEOUT_MS)).isEqualTo("billing");
        assertThat(staging.getConfig("twin", "billing", TIMEOUT_MS)).isNull();
    }

    @Test
    void theDefaultNamespaceIsOneHoweverItIsSpelled() throws Exception {
        List<Contents> listeners = List.of(
                Contents.listen(clients.config(node.address()), "spelled"),
                Contents.listen(clients.config(node.address(), "namespace", ""), "spelled"),
                Contents.listen(clients.config(node.address(), "namespace", "public"), "spelled"));

        node.api().publish("spelled", "one", "tenant", "public");
        listeners.forEach(contents -> contents.awaitExactly("one"));
        node.api().publish("spelled", "two", "tenant", "");
        listeners.forEach(contents -> contents.awaitExactly("one", "two"));
    }

    @Test
    void aReadAfterAPublishIsNeverStale() throws Exception {
        ConfigService writer = clients.config(node.address());
        ConfigService reader = clients.config(node.address());

        // A key for each few reads, because the SDK allows itself only five calls a second on one key.
        for (int i = 0; i < 40; i++) {
            String dataId = "fresh-" + i / 2;
            assertThat(writer.publishConfig(dataId, GROUP, "version " + i)).isTrue();
            assertThat(reader.getConfig(dataId, GROUP, TIMEOUT_MS)).isEqualTo("version " + i);
        }
    }

    @Test
    void awkwardContentComesBackExactlyAndLeavesItsListenerQuiet() throws Exception {
        String content = "\uFEFF  名字: 😀\r\nsum: 1+1=2 & 100%\r\n\r\n\n";
        ConfigService config = clients.config(node.address());
        Contents contents = Contents.listen(config, "exact");

        assertThat(config.publishConfig("exact", GROUP, content)).isTrue();
        contents.awaitExactly(content);
        assertThat(node.api().tryRead("exact").header("Content-MD5")).isEqualTo(MD5Utils.md5Hex(content, "UTF-8"));

        assertThat(config.publishConfig("exact", GROUP, content)).isTrue();
        throughout(Duration.ofSeconds(1), () -> assertThat(contents.received()).containsExactly(content));
    }

    @Test
    void aClientWithAPasswordWorksWhileAuthenticationIsOff() throws Exception {
        ConfigService config = clients.config(node.address(), "username", "app", "password", "secret");

        assertThat(config.publishConfig("guarded", GROUP, "text")).isTrue();

        assertThat(config.getConfig("guarded", GROUP, TIMEOUT_MS)).isEqualTo("text");
    }

    @Test
    @Tag(Clients.SINCE_2)
    void compareAndSetWritesOnlyOverTheExpectedContent() throws Exception {
        ConfigService config = clients.config(node.address());
        String md5OfOne = MD5Utils.md5Hex("one", "UTF-8");
        config.publishConfig("counter", GROUP, "one");

        assertThat(config.publishConfigCas("counter", GROUP, "two", md5OfOne)).isTrue();
        assertThat(config.publishConfigCas("counter", GROUP, "three", md5OfOne)).isFalse();

        assertThat(config.getConfig("counter", GROUP, TIMEOUT_MS)).isEqualTo("two");
    }
}
