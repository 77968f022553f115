package dev.muster.acceptance.chaos;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.nacos.api.config.ConfigService;
import com.alibaba.nacos.client.config.impl.ClientWorker;
import com.alibaba.nacos.client.config.impl.LocalConfigInfoProcessor;
import com.alibaba.nacos.common.utils.ReflectUtils;
import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.sdk.Clients;
import dev.muster.acceptance.sdk.Contents;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Config listeners on a node that has been cut off, while it goes through the versions that it missed. */
class CatchingUpIT {
    private static final String CONFIG = "counter";
    /** More than a node remembers of one config. */
    private static final int VERSIONS = 200;

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @RegisterExtension
    final Clients clients = new Clients();

    @Test
    void oneThatIsBehindGetsTheLastVersionAndOneThatIsAheadIsNotTakenBack() throws Exception {
        try (Cluster cluster = sandbox.cluster(3).start()) {
            Node leader = cluster.leader();
            Node away = cluster.except(leader).get(0);
            away.api().publish(CONFIG, "0");
            Contents behind = Contents.listen(clients.config(away.address()), CONFIG);
            ConfigService moved = clients.config(away.address());

            cluster.partition(away);
            for (int version = 1; version <= VERSIONS; version++) {
                String content = String.valueOf(version);
                eventually(() -> leader.api().publish(CONFIG, content));
            }
            // The read with which a listener follows up a change that another node announced, and an ordinary one.
            ClientWorker worker = (ClientWorker) ReflectUtils.getFieldValue(moved, "worker");
            assertThatThrownBy(() -> worker.getServerConfig(CONFIG, GROUP, "public", Clients.TIMEOUT_MS, true))
                    .hasMessageContaining("may be behind");
            assertThat(moved.getConfig(CONFIG, GROUP, Clients.TIMEOUT_MS)).isEqualTo("0");
            // As if it had come from another node: the SDK listens with the md5 of its snapshot.
            String last = String.valueOf(VERSIONS);
            String servers = "Config-fixed-public-" + away.address().replace(':', '_');
            LocalConfigInfoProcessor.saveSnapshot(servers, CONFIG, GROUP, "public", last);
            var ahead = new Contents();
            moved.addListener(CONFIG, GROUP, ahead);
            eventually(() -> assertThat(away.http().get("/actuator/prometheus").text())
                    .containsPattern("\nmuster_config_listeners 2\\b"));
            cluster.heal();

            eventually(() -> assertThat(behind.received()).endsWith(last));
            cluster.leader().api().publish(CONFIG, "next");
            ahead.awaitExactly("next");
        }
    }
}
