package dev.muster.acceptance.database;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.NacosApi.GROUP;
import static dev.muster.acceptance.sdk.Clients.TIMEOUT_MS;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.nacos.api.config.ConfigService;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.sdk.Contents;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A node whose database is stopped, frozen, or absent when it starts. */
class OutageIT extends DatabaseDrill {
    private Database database;
    private Node node;

    @BeforeAll
    void startNode() throws Exception {
        database = Database.emptyOn(server);
        node = database.give(node()).start();
    }

    @AfterEach
    void mend() throws IOException {
        if (server.process().isAlive()) {
            server.resume();
        } else {
            server.restart();
        }
        if (!node.isRunning()) {
            node.start();
        }
        awaitPublish(node, "mended", "x");
    }

    @Test
    void aNodeServesAndRestartsWhileTheDatabaseIsStopped() throws Exception {
        node.api().publish("stopped", "before");
        ConfigService client = clients.config(node.address());
        Contents heard = Contents.listen(client, "stopped");

        server.stop();
        assertGoesOnWithout("stopped");
        assertThat(client.publishConfig("stopped", GROUP, "refused")).isFalse();
        assertThat(awaitFinding(node, "database-unreachable")).contains(database.location());
        assertThat(node.command("cluster", "status", "-a", node.address()).awaitExit(0))
                .contains(database.location(), "cannot reach");

        node.stop();
        node.start();
        assertGoesOnWithout("stopped");

        server.restart();
        assertRecovers("stopped", heard);
        eventually(() -> assertThat(node.command("doctor", node.address()).awaitExit(0))
                .contains("No problem found", database.location()));
    }

    @Test
    void aNodeServesAndRestartsAfterACrashWhileTheDatabaseIsFrozen() throws Exception {
        node.api().publish("frozen", "before");
        Contents heard = Contents.listen(clients.config(node.address()), "frozen");

        server.freeze();
        // Nobody knows yet that it is frozen, so this one is sent, and must not hang.
        node.api().tryPublish("in-flight", "x").hasStatus(503);
        assertGoesOnWithout("frozen");

        node.kill();
        node.start();
        assertGoesOnWithout("frozen");

        server.resume();
        assertRecovers("frozen", heard);
    }

    @Test
    void aNodeThatNeverSawItsDatabaseDeniesNoConfigSoClientsKeepTheirSnapshots() throws Exception {
        node.api().publish("absent", "before");
        ConfigService client = clients.config(node.address());
        Contents heard = Contents.listen(client, "absent");
        node.stop();
        server.stop();

        node.wipe();
        node.start();
        awaitCutOff(node);
        node.api().tryRead("absent").hasStatus(503);
        assertNamingWorks("absent");
        eventually(() -> assertThat(client.getServerStatus()).isEqualTo("UP"));
        assertThat(client.getConfig("absent", GROUP, TIMEOUT_MS)).isEqualTo("before");

        server.restart();
        awaitConfig(List.of(node), "absent", "before");
        assertRecovers("absent", heard);
        logIn();
    }

    private void assertGoesOnWithout(String dataId) {
        assertThat(node.api().read(dataId)).isEqualTo("before");
        awaitCutOff(node);
        assertThat(node.api().read(dataId)).isEqualTo("before");
        assertNamingWorks(dataId);
        logIn();
    }

    private void assertNamingWorks(String service) {
        node.api().register(service, 8001);
        node.api().register(service + "-persistent", 8002, "ephemeral", false);
        assertThat(node.api().ports(service)).containsExactly(8001);
        assertThat(node.api().ports(service + "-persistent")).containsExactly(8002);
    }

    private void logIn() {
        node.login(Node.ADMIN, Node.ADMIN_PASSWORD).ok();
    }

    /** The listener must have heard of nothing else, least of all of a removal. */
    private void assertRecovers(String dataId, Contents heard) throws Exception {
        awaitPublish(node, dataId, "after");
        heard.awaitExactly("after");
        assertThat(database.stored(dataId)).containsExactly("after");
        assertThat(database.stored("refused")).isEmpty();
        eventually(() -> node.api().tryRead("never-published").hasStatus(404));
    }
}
