package dev.muster.acceptance.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.sdk.Contents;
import dev.muster.sql.testing.Engine;
import java.util.List;
import org.junit.jupiter.api.Test;

/** PostgreSQL goes through the same code as MariaDB, so one walk shows that it is packaged and wired. */
class PostgresIT extends DatabaseDrill {
    @Override
    Engine engine() {
        return Engine.POSTGRESQL;
    }

    @Test
    void aNodeMovesInRidesOutAnOutageAndNoticesAnEdit() throws Exception {
        Database database = Database.emptyOn(server);
        try (Node node = node().start()) {
            node.api().publish("walk", "embedded 😀", "config_tags", "b,a");
            assertThat(migrate(
                                    node,
                                    "--to-database",
                                    database.settingsFile(sandbox).toString())
                            .awaitExit(0))
                    .contains("The source holds 1 config, 1 user", "are equal: 1 config, 1 user");
            node.stop();

            database.give(node).set("muster.database.compare-interval-ms", 500).start();
            assertThat(node.api().read("walk")).isEqualTo("embedded 😀");
            Contents heard = Contents.listen(clients.config(node.address()), "walk");
            node.api().publish("walk", "published");
            heard.awaitExactly("published");
            assertThat(database.stored("walk")).containsExactly("published");

            server.stop();
            awaitCutOff(node);
            assertThat(node.api().read("walk")).isEqualTo("published");

            server.restart();
            database.execute("UPDATE config_info SET content = 'edited' WHERE data_id = 'walk'");
            awaitConfig(List.of(node), "walk", "edited");
            heard.awaitExactly("published", "edited");
            awaitPublish(node, "walk", "again");
        }
    }
}
