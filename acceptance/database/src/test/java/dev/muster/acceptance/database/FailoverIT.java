package dev.muster.acceptance.database;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.sdk.Contents;
import dev.muster.sql.testing.DatabaseServer;
import dev.muster.sql.testing.Engine;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A node with two URLs. The replica is a dump of the primary, so that the test decides what it has missed. */
class FailoverIT extends DatabaseDrill {
    @Test
    void theNodeFollowsTheWritableUrlAndServesWhatThatHolds() throws Exception {
        try (DatabaseServer other = DatabaseServer.start(Engine.MARIADB);
                Node node = node()) {
            Database primary = Database.emptyOn(server);
            Database replica = Database.emptyOn(other);
            // A user with every privilege could write to a read-only server.
            replica.giveLimited(node, "ALL");
            primary.giveLimited(node, "ALL");
            replica.execute("SET GLOBAL read_only = 1");
            node.set("db.num", 2).set("db.url.0", replica.url()).set("db.url.1", primary.url());
            node.start().api().publish("moved", "on the primary");
            node.api().publish("lost", "replicated");
            Contents heard = Contents.listen(clients.config(node.address()), "moved");
            copy(primary, replica);
            node.api().publish("lost", "never replicated");

            server.kill();
            // The finding names only the broken connection until the node has tried each URL.
            eventually(() ->
                    assertThat(awaitFinding(node, "database-unreachable")).contains(replica.location(), "read-only"));
            assertThat(node.api().tryPublish("moved", "refused").hasStatus(503).text())
                    .containsIgnoringCase("read");
            assertThat(node.api().read("moved")).isEqualTo("on the primary");

            replica.execute("SET GLOBAL read_only = 0");
            awaitPublish(node, "moved", "on the replica");
            heard.awaitExactly("on the replica");
            assertThat(replica.stored("moved")).containsExactly("on the replica");
            awaitConfig(List.of(node), "lost", "replicated");
        }
    }

    private void copy(Database from, Database to) throws Exception {
        String dump = sandbox.execute(
                "mariadb-dump",
                "--no-defaults",
                "--compact",
                "--single-transaction",
                "--host=127.0.0.1",
                "--port=" + from.server().port(),
                "--user=" + DatabaseServer.USER,
                "--password=" + DatabaseServer.PASSWORD,
                from.name());
        to.server()
                .executeScript(
                        to.name(), Files.writeString(sandbox.folder("dump").resolve("dump.sql"), dump));
    }
}
