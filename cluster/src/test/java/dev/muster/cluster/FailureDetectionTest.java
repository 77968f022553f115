package dev.muster.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cluster.AddressStatus.State;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class FailureDetectionTest extends Nodes {
    @Test
    void aStoppedNodeIsDeadAndMayReturnAtAnotherAddress() throws IOException {
        Node one = start(1);
        one.transport().dial(address(2));
        one.awaitState(address(2), State.REFUSED);
        Node two = start(2);
        one.awaitEvents("up");

        two.transport().announceDraining();
        one.awaitEvents("up", "changed");
        assertThat(one.transport().peer(two.id()).orElseThrow().draining()).isTrue();

        two.transport().close();
        one.awaitEvents("up", "changed", "down", "dead");

        Node moved = start(2, settings(3, SECRET, 0));
        moved.transport().dial(one.address());
        one.awaitEvents("up", "changed", "down", "dead", "up");
        assertThat(one.transport().peer(two.id())).contains(moved.transport().self());
        assertThat(moved.identity().runId()).isNotEqualTo(two.identity().runId());
    }

    @Test
    void aNameThatLedToTheWrongNodeIsFollowedWhenItMoves() throws IOException {
        Node one = start(1);
        Node two = start(2);
        Node three = start(3);
        Node four = start(4);
        connect(one, two);
        var name = new NodeAddress("wanted.test", one.address().port());

        names.put(name.host(), 1);
        one.transport().dial(name);
        one.awaitState(name, State.SELF);
        // First to a node that is connected already, then to one that is connected through this name alone.
        for (Node node : List.of(two, three, four)) {
            names.put(name.host(), List.of(one, two, three, four).indexOf(node) + 1);
            eventually(() -> node.transport()
                    .self()
                    .equals(one.awaitState(name, State.CONNECTED).peer()));
        }
        assertThat(one.events()).doesNotContain("dead");
    }

    @Test
    void aSilentPeerIsDownButNotDeadAndReturnsOnHealing() throws IOException {
        try (var network = new TestNetwork()) {
            Node one = start(1, network.plug(1, System::currentTimeMillis));
            Node two = start(2, network.plug(2, System::currentTimeMillis));
            connect(one, two);

            network.cut(1, 2);
            one.awaitEvents("up", "down");
            two.awaitEvents("up", "down");
            network.heal();
            one.awaitEvents("up", "down", "up");
            two.awaitEvents("up", "down", "up");

            network.cut(1, 2);
            network.heal();
            one.awaitEvents("up", "down", "up", "down", "up");
        }
    }

    @Test
    void neitherAShortPauseNorOneOfTheWholeMachineTakesAPeerDown() throws IOException {
        Node one = start(1);
        Node two = start(2);
        connect(one, two);

        for (int ms : new int[] {500, 900, 1000, 1100}) {
            pause(ms, two);
            pause(400);
        }
        pause(3500, one, two);
        pause(1000);

        assertThat(one.events()).containsExactly("up");
        assertThat(two.events()).containsExactly("up");
    }

    @Test
    void clockSkewIsMeasured() throws IOException {
        Node one = start(1);
        Node two = start(2, settings(2, SECRET, 600_000));
        connect(one, two);

        eventually(() -> Math.abs(one.awaitState(two.address(), State.CONNECTED).clockSkewMs() - 600_000) < 100);
        eventually(() -> Math.abs(two.awaitState(one.address(), State.CONNECTED).clockSkewMs() + 600_000) < 100);
    }

    private static void pause(long ms, Node... nodes) {
        var over = CompletableFuture.runAsync(() -> {}, CompletableFuture.delayedExecutor(ms, TimeUnit.MILLISECONDS));
        Stream.of(nodes).forEach(node -> node.transport().loop().execute(over::join));
        over.join();
    }
}
