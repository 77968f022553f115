package dev.muster.sql;

import static dev.muster.config.Samples.AUTHOR;
import static dev.muster.config.Samples.KEY;
import static dev.muster.config.Samples.OTHER;
import static dev.muster.config.Samples.PLAIN;
import static dev.muster.config.Samples.md5;
import static dev.muster.config.Samples.publication;
import static dev.muster.config.Samples.text;
import static dev.muster.sql.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.protobuf.ByteString;
import dev.muster.cluster.ClusterId;
import dev.muster.cluster.Identity;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.PeerTransport;
import dev.muster.cluster.TestNetwork;
import dev.muster.config.ClashPolicy;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigStore;
import dev.muster.config.UnsureException;
import dev.muster.consensus.ClusterLink;
import dev.muster.sql.copy.Mirror;
import dev.muster.sql.copy.Notice;
import dev.muster.sql.copy.Reader;
import dev.muster.sql.peers.ConflictException;
import dev.muster.sql.peers.Notices;
import dev.muster.sql.peers.PeerStores;
import dev.muster.sql.testing.Engine;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ClusterTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final Map<Integer, ClusterLink> links = new HashMap<>();
    private TestNetwork network;
    private Vertx vertx;

    @BeforeEach
    void connect() throws Exception {
        network = rig.own(new TestNetwork());
        vertx = Vertx.vertx();
        rig.own(() -> vertx.close().await());
        rig.on(Engine.MARIADB);
    }

    @Test
    void nodesThatCannotReachEachOtherShareTheDatabaseAndAgree() throws Exception {
        SqlStores one = member(1, 1, 2);
        SqlStores two = member(2, 1, 2);
        one.configs().publish(publication(KEY, "told")).join();
        eventually(() -> assertThat(text(two.configs().get(KEY))).isEqualTo("told"));
        assertThat(one.status().identity()).isNotEmpty().isEqualTo(two.status().identity());

        network.cut(1, 2);
        assertThat(one.configs().publish(publication(KEY, "untold")).join()).isTrue();
        eventually(() -> assertThat(text(two.configs().get(KEY))).isEqualTo("untold"));
        assertThat(one.status().rival() + one.status().mismatch()).isEmpty();
    }

    @Test
    void aPeerWithNoDatabaseRefusesOnlyTheKeysThatWereWritten() throws Exception {
        SqlStores one = member(1, 1, 2);
        one.configs().publish(publication(KEY, "old")).join();
        one.configs().publish(publication(OTHER, "other")).join();
        rig.execute(
                "CREATE USER 'cut'@'127.0.0.1' IDENTIFIED BY 'p'",
                "GRANT ALL ON " + rig.database + ".* TO 'cut'@'127.0.0.1'");
        SqlStores peer = rig.unstarted(
                "2", rig.options("cut", "p", rig.server.url(rig.database)), network.address(2), link(2, 1, 2));
        meet(2);
        peer.start();
        ConfigStore two = peer.configs();
        rig.execute("ALTER USER 'cut'@'127.0.0.1' ACCOUNT LOCK");
        for (String id : rig.query("SELECT id FROM information_schema.processlist WHERE user = 'cut'")) {
            // A connection may have ended meanwhile.
            var unused = catchThrowable(() -> rig.execute("KILL " + id));
        }
        eventually(() -> assertThat(peer.status().reachable()).isFalse());

        ConfigStore writer = one.configs();
        assertThat(writer.publish(publication(OTHER, "refused", PLAIN, md5("another")))
                        .join())
                .isFalse();
        writer.publishAll(List.of(publication(OTHER, "aborted")), ClashPolicy.ABORT)
                .join();
        writer.publishAll(
                        List.of(publication(OTHER, "skipped"), publication(new ConfigKey("public", "G", "third"), "x")),
                        ClashPolicy.SKIP)
                .join();
        writer.removeGray(OTHER, "absent", AUTHOR).join();
        writer.publish(publication(KEY, "new")).join();
        eventually(() -> assertThatThrownBy(() -> two.get(KEY)).isInstanceOf(UnsureException.class));
        assertThat(text(two.get(OTHER))).isEqualTo("other");

        rig.execute("ALTER USER 'cut'@'127.0.0.1' ACCOUNT UNLOCK");
        eventually(() -> assertThat(text(two.get(KEY))).isEqualTo("new"));
    }

    @Test
    void aPeerIsWaitedForUnlessItWasSlowAndHasNotCaughtUp() throws Exception {
        AtomicBoolean slow = new AtomicBoolean(true);
        Reader reader = new Reader(() -> null, new Mirror(rig.listeners), new LongAdder(), deletion -> {});
        Notices notices = new Notices(link(1, 1, 2).transport(), reader);
        meet(1);
        // It never answers a notice of keys, and one that checks only while it is not slow.
        link(2, 1, 2)
                .transport()
                .onRequest(
                        48,
                        (peer, request) -> !slow.get() && request.size() <= 2
                                ? CompletableFuture.completedFuture(ByteString.EMPTY)
                                : new CompletableFuture<>());
        meet(2);
        Notice notice = new Notice(List.of(KEY), List.of(), false);

        long began = System.nanoTime();
        notices.tell(notice).join();
        assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThanOrEqualTo(Duration.ofMillis(500));
        assertThat(notices.tell(notice)).isDone();
        slow.set(false);
        eventually(() -> assertThat(notices.tell(notice)).isNotDone());
    }

    @ParameterizedTest
    @EnumSource
    void aSecondStandaloneIsRefusedUntilTheFirstHasStopped(Engine engine) throws Exception {
        SqlStores first = rig.on(engine).node("first");

        assertThatThrownBy(() -> rig.node("second"))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("in use by the standalone Muster at 127.0.0.1:8848");
        first.close();
        assertThat(rig.node("third").status().problem()).isEmpty();
    }

    @Test
    void aDeadClaimLapsesAndAnotherClusterOnTheSameAddressesIsRefused() throws Exception {
        rig.createSchema();
        rig.execute("INSERT INTO muster_claim VALUES ('dead', 'n', '', '127.0.0.1:1', '', UNIX_TIMESTAMP() - 4)");
        link(1, 1, 2).identity().setClusterId(new ClusterId(1));
        member(1, 1, 2);

        link(2, 1, 2).identity().setClusterId(new ClusterId(2));
        SqlStores stranger = rig.unstarted("2", rig.options(), network.address(2), links.get(2));
        assertThatThrownBy(stranger::start).hasMessageContaining("in use by another Muster cluster");
    }

    @Test
    void aNodeOnACopyOfTheDatabaseOrOnNoneIsRefused() throws Exception {
        member(1, 1, 2, 3);
        String original = rig.database;
        rig.on(Engine.MARIADB).createSchema();
        rig.execute("INSERT INTO muster_claim SELECT * FROM " + original + ".muster_claim WHERE run = 'database'");

        assertThatThrownBy(() -> member(2, 1, 2, 3))
                .isInstanceOf(ConflictException.class)
                .hasMessageContainingAll(
                        "/" + original, "/" + rig.database, network.address(1).toString());
        PeerStores embedded = new PeerStores(link(3, 1, 2, 3).transport(), () -> PeerStores.Standing.EMBEDDED);
        meet(3);
        assertThatThrownBy(embedded::refuseOtherKind).hasMessageContaining("keeps its configs in the embedded store");
    }

    @Test
    void aUserWhoMayNotCreateTablesLosesOnlyTheClaim() throws Exception {
        rig.createNacosSchema();
        rig.execute(
                "CREATE USER 'plain'@'127.0.0.1' IDENTIFIED BY 'p'",
                "GRANT SELECT, INSERT, UPDATE, DELETE ON " + rig.database + ".* TO 'plain'@'127.0.0.1'");
        SqlStores node = rig.node("n", rig.options("plain", "p", rig.server.url(rig.database)));

        assertThat(node.configs().publish(publication(KEY, "x")).join()).isTrue();
        assertThat(node.status().claimOff()).contains("muster_claim");
    }

    private SqlStores member(int node, int... listed) throws Exception {
        SqlStores stores = rig.unstarted("" + node, rig.options(), network.address(node), link(node, listed));
        meet(node);
        stores.start();
        return stores;
    }

    private ClusterLink link(int node, int... listed) throws IOException {
        if (!links.containsKey(node)) {
            Identity identity = Identity.open(rig.folder("log" + node));
            PeerTransport transport = new PeerTransport(vertx, identity, network.plug(node, System::currentTimeMillis));
            List<NodeAddress> addresses =
                    IntStream.of(listed).mapToObj(network::address).toList();
            addresses.forEach(transport::dial);
            links.put(node, new ClusterLink(identity, rig.own(transport), addresses));
        }
        return links.get(node);
    }

    private void meet(int node) throws IOException {
        links.get(node).transport().start();
        for (ClusterLink link : links.values())
            eventually(() -> assertThat(link.transport().peers()).hasSize(links.size() - 1));
    }
}
