package dev.muster.naming.distro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.naming.Instance;
import dev.muster.naming.Metadata;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConnectionStoriesTest {
    @Test
    void changesReachEveryNodeAtOnce() {
        new Script(3).play("""
                grpc n1 a1
                grpc n2 b1
                expect all a1 b1
                grpc n1 a2 c1
                expect all a2 b1 c1
                leave n1 a
                close n2 b
                expect all
                """);
    }

    @Test
    void liveDuplicatesAreListedAsNacosListsThem() {
        new Script(3).play("""
                grpc n1 a1
                grpc n2 a1
                expect all a1
                grpc n2 a2
                expect all a1 a2
                leave n2 a
                expect all a1
                """);
    }

    @Test
    void aLostChangeIsRepaired() {
        new Script(3).play("""
                grpc n1 a1
                drop n1 n3
                leave n1 a
                grpc n1 b1
                expect n3 a1
                heal
                advance 1.3s
                expect all b1
                """);
    }

    @Test
    void aDeadNodesInstancesStayThreeMinutesEvenOnANodeThatStartsMeanwhile() {
        new Script(3).play("""
                grpc n1 a1
                kill n1
                advance 2m
                start n2
                advance 58s
                expect n2 a1
                expect n3 a1
                advance 3s
                expect all
                """);
    }

    @Test
    void aRestartShortensTheWaitToThirtySeconds() {
        new Script(3).play("""
                grpc n1 a1
                start n1
                advance 29s
                expect n1 a1
                expect all a1
                advance 2s
                expect all
                """);
    }

    @Test
    void aClientThatMovesOffAKilledNodeIsNeverOmitted() {
        new Script(3).play("""
                grpc n1 a1
                keep a
                kill n1
                advance 3s
                grpc n2 a2
                expect all a2
                start n1
                advance 4m
                expect all a2
                """);
    }

    @Test
    void aClientThatMovesOffAKilledNodeAndDeregistersIsGoneAtOnce() {
        new Script(3).play("""
                skew n1 10m
                grpc n1 a1
                kill n1
                advance 1s
                grpc n2 a1
                leave n2 a
                expect all
                start n1
                advance 1s
                expect n1
                """);
    }

    @Test
    void soIsOneThatDeregistersBeforeItHasRegisteredAgain() {
        new Script(3).play("""
                skew n1 10m
                grpc n1 a1
                grpc n1 b1
                grpc n3 c1
                kill n1
                advance 1s
                withdraw n2 a
                withdraw n2 c  # another client's, whose connection lives
                withdraw n2 d
                expect all b1 c1
                start n1
                advance 1s
                expect all b1 c1
                grpc n1 a2
                kill n1
                advance 1s
                expect all a2 b1 c1
                """);
    }

    @Test
    void soIsOneThatCameAndWentBeforeItsNodeWasMissed() {
        new Script(3).play("""
                skew n1 10m
                grpc n1 a1
                pause n1 1m
                grpc n2 a1
                leave n2 a
                expect all a1
                advance 3.3s
                expect all
                """);
    }

    @Test
    void updatesOfOthersDoNotCrowdOutTheMemoryOfOneThatCameAndWent() {
        Script script = new Script(3).play("""
                grpc n1 a1
                pause n1 1m
                grpc n2 a1
                leave n2 a
                """);
        for (int i = 0; i < 2000; i++) {
            script.cluster
                    .node(1)
                    .register('b', Script.ORDERS, List.of(SimulatedCluster.instance('b', i % 2, Metadata.EMPTY)));
        }
        script.play("""
                advance 3.3s
                expect all b1
                """);
    }

    @Test
    void aLargeBatchThatShrinksStepByStepLeavesNothingBehindOnAFrozenNode() {
        for (int step : List.of(1, 1050)) {
            List<Instance> batch = IntStream.range(1, 1101)
                    .mapToObj(port -> SimulatedCluster.instance(port, 1, Metadata.EMPTY))
                    .toList();
            Script script = new Script(3);
            script.cluster.node(0).register('a', Script.ORDERS, batch);
            script.play("""
                    advance 0.1s
                    pause n1 1m
                    """);
            for (int dropped : List.of(0, step, step + 1, step + 2))
                script.cluster.node(1).register('a', Script.ORDERS, batch.subList(dropped, batch.size()));
            script.play("advance 3.3s");
            assertThat(script.cluster.node(2).list(Script.ORDERS)).hasSize(batch.size() - step - 2);
        }
    }

    @Test
    void anOwnerThatIsHeardAgainSupersedesWhatWasHeldBesideIt() {
        new Script(4).play("""
                grpc n1 a1
                grpc n2 a2
                cut n1 n3
                cut n2 n3
                start n3
                advance 3s
                expect n3 a1 a2  # both second-hand, from n4
                kill n2
                heal
                advance 0.5s
                expect all a1
                """);
    }

    @Test
    void onlyTheInstancesOfABatchThatReturnAreSuperseded() {
        new Script(3).play("""
                grpc n1 a1 b1
                kill n1
                advance 1s
                grpc n2 a2
                expect all a2 b1
                """);
    }

    @Test
    void aRollingRestartOmitsNoProviderThatReconnects() {
        new Script(3).play("""
                grpc n1 a1
                keep a
                drain n1
                close n1 a
                start n1
                advance 2s
                grpc n2 a2
                expect all a2
                drain n2
                grpc n3 a3  # this time ahead of the close
                close n2 a
                start n2
                advance 1s
                expect all a3
                drain n3
                close n3 a
                start n3
                advance 2s
                grpc n1 a4
                advance 4m
                expect all a4
                """);
    }

    @Test
    void anOlderConnectionsEndDoesNotSupersedeTheNewerOne() {
        new Script(3).play("""
                grpc n1 a1
                grpc n2 a2
                close n1 a
                kill n2
                advance 5s
                expect all a2
                """);
    }

    @Test
    void aDeregistrationEndsTheHoldingOfAReleasedConnection() {
        new Script(3).play("""
                grpc n1 a1
                withdraw n2 a  # ahead of the end of the old connection
                expect all a1
                release n1 a
                expect all
                """);
    }

    @Test
    void aReleasedConnectionIsHeldThirtySeconds() {
        new Script(3).play("""
                grpc n1 a1
                release n1 a
                advance 10s
                start n2
                advance 19s
                expect all a1
                advance 2s
                expect all
                """);
    }

    @Test
    void aDrainedNodesInstancesAreHeldThirtySeconds() {
        new Script(3).play("""
                grpc n1 a1
                drain n1
                kill n1
                advance 29s
                expect all a1
                advance 2s
                expect all
                """);
    }

    @Test
    void aPeersCopyNeverOverridesTheOwners() {
        new Script(3).play("""
                grpc n1 a1
                grpc n2 b1
                start n1
                start n2
                advance 1s
                grpc n1 a2
                grpc n1 b2
                start n3
                advance 1s
                expect all a2 b2
                """);
    }

    @Test
    void bothSidesOfALongPartitionTakeWritesAndAgreeAfterwards() {
        new Script(3).play("""
                skew n3 0.5s
                grpc n1 a1
                grpc n1 b1
                grpc n3 c1
                isolate n3
                leave n1 a
                grpc n1 b2
                grpc n3 d1
                advance 4m
                expect n1 b2
                expect n3 c1 d1
                heal
                advance 0.3s
                expect all b2 c1 d1
                """);
    }
}
