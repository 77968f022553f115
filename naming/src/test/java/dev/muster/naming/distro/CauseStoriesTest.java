package dev.muster.naming.distro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.naming.Change;
import dev.muster.naming.Change.Kind;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Why an instance came and went, as a node that does not own it tells it. */
class CauseStoriesTest {
    private static List<String> toldByThirdNode(String story) {
        return new Script(3)
                .play(story).cluster.node(2).registry.timeline(Script.ORDERS).stream()
                        .map(change -> change.kind() + " " + change.cause())
                        .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "leave n1 a, DEREGISTERED",
        "close n1 a, CONNECTION_CLOSED",
        "kill n1; advance 4m, OWNER_NODE_UNREACHABLE",
        "release n1 a; advance 31s, CLIENT_DID_NOT_RETURN",
        "kill n1; advance 1s; withdraw n2 a, DEREGISTERED",
        "drop n1 n3; leave n1 a; heal; advance 2s, RESYNCHRONIZED"
    })
    void aConnectionsInstanceGoes(String steps, String cause) {
        assertThat(toldByThirdNode("grpc n1 a1\n" + steps.replace(';', '\n')))
                .containsExactly("ADDED REGISTERED", "REMOVED " + cause);
    }

    @Test
    void aHeartbeatInstanceFaltersRecoversAndExpires() {
        assertThat(toldByThirdNode("""
                http n1 a1
                advance 16s
                beats n1 a
                silent a
                http n2 a2
                advance 31s
                http n1 a1
                delete n2 a
                """))
                .containsExactly(
                        "ADDED REGISTERED",
                        "UNHEALTHY HEARTBEAT_MISSED",
                        "HEALTHY HEARTBEAT_RECEIVED",
                        "UPDATED REGISTERED",
                        "UNHEALTHY HEARTBEAT_MISSED",
                        "REMOVED HEARTBEAT_MISSED",
                        "ADDED REGISTERED",
                        "REMOVED DEREGISTERED");
    }

    @ParameterizedTest
    @ValueSource(strings = {"kill n1; advance 1s; grpc n2 a2", "drain n1; grpc n2 a2; close n1 a"})
    void aClientThatMovesAndChangesIsListedExactlyOnceThroughout(String steps) {
        Script script = new Script(3).play("grpc n1 a1");
        script.cluster.onChange =
                (node, service) -> assertThat(node.list(service)).hasSize(1);

        script.play(steps.replace(';', '\n') + "\nexpect n3 a2");

        assertThat(script.cluster.node(2).registry.timeline(Script.ORDERS))
                .extracting(Change::kind)
                .containsExactly(Kind.ADDED, Kind.ADDED, Kind.MOVED);
    }
}
