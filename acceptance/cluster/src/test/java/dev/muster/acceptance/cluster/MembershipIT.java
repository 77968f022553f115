package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.cluster.Checks.awaitSeeing;
import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.harness.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** {@code muster cluster}, and the changes of members that need no command. */
class MembershipIT extends ThreeNodeDrill {
    @Test
    void statusShowsTheMembersTheLeaderAndWhatTheClusterSurvives() {
        eventually(() -> assertThat(cluster.node(0).command("cluster", "status").awaitExit(0))
                .containsPattern(Pattern.quote(cluster.leader().address()) + " +leader +UP")
                .contains(cluster.nodes().stream().map(Node::address).toList())
                .contains("With 3 voters the cluster survives 1 failure."));
    }

    @Test
    void aNodeIsAddedAndTheLeaderRemoved() throws Exception {
        DurableData data = DurableData.writtenThrough(cluster.leader(), "before-adding");
        Node asked = cluster.except(cluster.leader()).get(0);
        Node added = cluster.grow().start();
        assertThat(added.api().tryPublish("early", "x").hasStatus(503).text()).contains("nothing was written");

        asked.command("cluster", "add", added.address()).awaitExit(0);

        cluster.awaitWhole();
        data.awaitOn(List.of(added));
        Node removed = cluster.leader();
        // A node that has only just caught up does not count as in sync yet.
        eventually(() -> assertThat(
                        added.command("cluster", "remove", removed.address()).awaitExit(0))
                .contains("is removed"));

        eventually(() -> assertThat(removed.status().path("obstacle").asText()).contains("was removed"));
        cluster.forget(removed);
        cluster.awaitWhole();
        DurableData.writtenThrough(added, "after-removing").awaitOn(cluster.nodes());
    }

    @Test
    void aRemovalThatWouldLoseTheQuorumIsRefused() throws IOException {
        Node leader = cluster.leader();
        Node dead = cluster.except(leader).get(0);
        Node needed = cluster.except(leader).get(1);
        dead.kill();
        awaitSeeing(cluster.except(dead));
        cluster.leader();

        String refusal = leader.command("cluster", "remove", needed.address()).awaitExit(1);

        assertThat(refusal).contains("1 of 2 voters would be up", "a write needs 2");
        assertThat(leader.status().path("members")).hasSize(3);
        DurableData.writtenThrough(needed, "still-writable").awaitOn(cluster.except(dead));
    }

    @Test
    void theLeadershipIsTransferred() {
        Node chosen = cluster.except(cluster.leader()).get(0);

        // It is refused while the chosen node is catching up after another test's restart.
        eventually(() -> assertThat(chosen.command("cluster", "transfer-leader", chosen.address())
                        .awaitExit(0))
                .contains(chosen.address(), "leads"));

        assertThat(cluster.leader()).isSameAs(chosen);
    }

    @Test
    void changesAndSnapshotsNeedTheSecret() throws IOException {
        Path elsewhere = sandbox.folder("elsewhere");
        String node = cluster.node(0).address();
        String member = cluster.node(1).address();
        String file = elsewhere.resolve("stolen").toString();

        for (List<String> words : List.of(
                List.of("cluster", "add", member),
                List.of("cluster", "remove", member),
                List.of("cluster", "transfer-leader", member),
                List.of("snapshot", "save", file))) {
            assertThat(sandbox.muster(elsewhere, words.get(0), words.get(1), words.get(2), "-a", node)
                            .awaitExit(1))
                    .contains("needs the peer secret");
        }
        assertThat(cluster.node(0)
                        .command("cluster", "remove", member, "--set", Cluster.SECRET_VALUE + "=guess")
                        .awaitExit(1))
                .contains("did not accept the secret");
        new Http("http://" + node).post("/muster/api/remove?node=" + member).hasStatus(403);

        assertThat(elsewhere).isEmptyDirectory();
        cluster.awaitWhole();
    }

    @Test
    void aWipedNodeDoesNotVoteAsItsFormerSelfAndThenReplacesIt() throws Exception {
        Node leader = cluster.leader();
        Node wiped = cluster.except(leader).get(0);
        Node stale = cluster.except(leader).get(1);
        String formerId = wiped.status().path("nodeId").asText();
        stale.kill();
        // Only the leader and the node to be wiped hold this. Were the other two to elect a leader, it would be lost.
        DurableData data = DurableData.writtenThrough(cluster.leader(), "held-by-two");
        leader.kill();
        wiped.kill();
        wiped.wipe();

        wiped.launch();
        stale.start();
        wiped.awaitReady();

        throughout(
                Duration.ofSeconds(4),
                () -> List.of(wiped, stale)
                        .forEach(node -> node.api().tryPublish("usurped", "x").hasStatus(503)));
        cluster.start();
        data.awaitOn(cluster.nodes());
        assertThat(Json.column(leader.status().path("members"), "id")).doesNotContain(formerId);
    }
}
