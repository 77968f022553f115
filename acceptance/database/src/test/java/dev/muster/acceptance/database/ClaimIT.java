package dev.muster.acceptance.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Node;
import org.junit.jupiter.api.Test;

/** Who may use a database. */
class ClaimIT extends DatabaseDrill {
    @Test
    void aDatabaseInUseRefusesAStandaloneAndAClusterUntilItsUserIsGone() throws Exception {
        Database database = Database.emptyOn(server);
        try (Node owner = database.give(node()).start();
                Node second = database.give(node());
                Cluster cluster = sandbox.cluster(1)) {
            owner.api().publish("claimed", "x");

            assertThat(refusalOf(second)).contains(database.location(), owner.address());
            assertThat(refusalOf(database.give(cluster.node(0)))).contains(database.location(), owner.address());
            owner.api().publish("claimed", "still mine");

            // A frozen owner looks dead, so its place is taken. When it wakes, both must say so.
            owner.pause();
            assertThat(second.start().api().read("claimed")).isEqualTo("still mine");
            owner.resume();
            assertThat(awaitFinding(owner, "database-shared")).contains(second.address());
            assertThat(awaitFinding(second, "database-shared")).contains(owner.address());
        }
    }

    @Test
    void aUserWhoMayNotCreateTheTableLosesOnlyTheCheck() throws Exception {
        Database database = Database.emptyOn(server).withTables(sandbox);
        for (String table : database.query("SHOW TABLES LIKE 'muster%'")) {
            database.execute("DROP TABLE " + table);
        }
        try (Node node =
                database.giveLimited(node(), "SELECT, INSERT, UPDATE, DELETE").start()) {
            node.api().publish("limited", "x");

            assertThat(database.stored("limited")).containsExactly("x");
            assertThat(awaitFinding(node, "claim-check-off")).contains(database.location(), "may not create");
        }
    }
}
