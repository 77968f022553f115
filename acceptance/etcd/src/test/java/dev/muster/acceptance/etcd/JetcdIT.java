package dev.muster.acceptance.etcd;

import static dev.muster.acceptance.harness.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.Election;
import io.etcd.jetcd.KV;
import io.etcd.jetcd.Watch;
import io.etcd.jetcd.election.LeaderKey;
import io.etcd.jetcd.election.NoLeaderException;
import io.etcd.jetcd.kv.GetResponse;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.op.CmpTarget;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.DeleteOption;
import io.etcd.jetcd.options.GetOption;
import io.etcd.jetcd.options.LeaseOption;
import io.etcd.jetcd.options.PutOption;
import io.etcd.jetcd.options.WatchOption;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JetcdIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private static Server server;
    private static Client client;

    @BeforeAll
    static void start() throws IOException {
        server = Server.muster(sandbox)
                .variable("MUSTER_ETCD_ROOT_PASSWORD", "root-pw")
                .start();
        client = Client.builder()
                .endpoints(server.url())
                .user(bytes("root"))
                .password(bytes("root-pw"))
                .build();
        // The port opens before root's password is stored, and jetcd retries for only a moment.
        Etcdctl root = server.etcdctl().with("--user=root:root-pw");
        eventually(() -> root.run("user list"));
    }

    @AfterAll
    static void stop() {
        client.close();
    }

    @Test
    void aTransactionComparesAndAWatchSeesItsChanges() throws Exception {
        KV kv = client.getKVClient();
        long revision = kv.put(bytes("t/a"), bytes("1")).get().getHeader().getRevision();
        List<String> events = new CopyOnWriteArrayList<>();
        WatchOption options = WatchOption.builder()
                .isPrefix(true)
                .withPrevKV(true)
                .withRevision(revision + 1)
                .build();
        Watch.Watcher watcher = client.getWatchClient()
                .watch(
                        bytes("t/"),
                        options,
                        reply -> reply.getEvents()
                                .forEach(event -> events.add(event.getEventType() + " "
                                        + event.getKeyValue().getKey() + " was "
                                        + event.getPrevKV().getValue())));
        try (watcher) {
            for (boolean first : List.of(true, false)) {
                assertThat(kv.txn()
                                .If(new Cmp(bytes("t/a"), Cmp.Op.EQUAL, CmpTarget.modRevision(revision)))
                                .Then(
                                        Op.put(bytes("t/b"), bytes("2"), PutOption.DEFAULT),
                                        Op.delete(bytes("t/a"), DeleteOption.DEFAULT))
                                .commit()
                                .get()
                                .isSucceeded())
                        .isEqualTo(first);
            }
            eventually(() -> assertThat(events).containsExactly("PUT t/b was ", "DELETE t/a was 1"));
        }
        GetResponse past = kv.get(
                        bytes("t/"),
                        GetOption.builder()
                                .isPrefix(true)
                                .withRevision(revision)
                                .build())
                .get();
        assertThat(past.getKvs()).map(entry -> entry.getKey().toString()).containsExactly("t/a");
    }

    @Test
    void aKeyGoesWithItsLease() throws Exception {
        long lease = grant(5);
        client.getKVClient()
                .put(
                        bytes("leased"),
                        bytes("x"),
                        PutOption.builder().withLeaseId(lease).build())
                .get();
        assertThat(client.getLeaseClient().keepAliveOnce(lease).get().getTTL()).isEqualTo(5);
        eventually(
                () -> assertThat(client.getKVClient().get(bytes("leased")).get().getCount())
                        .isZero());
        assertThat(client.getLeaseClient()
                        .timeToLive(lease, LeaseOption.DEFAULT)
                        .get()
                        .getTTL())
                .isEqualTo(-1);
    }

    /** jetcd calls the lock service, and etcdctl does the same work itself. */
    @Test
    void itsLockAndThatOfEtcdctlExcludeEachOther() throws Exception {
        Etcdctl etcdctl = server.etcdctl().with("--user=root:root-pw");
        ByteSequence held =
                client.getLockClient().lock(bytes("mutex"), grant(600)).get().getKey();
        Program other = etcdctl.start("lock mutex");
        awaitKeys("mutex/", 2);
        assertThat(other.output()).isEmpty();
        client.getLockClient().unlock(held).get();
        other.awaitOutput("mutex/");

        var waiting = client.getLockClient().lock(bytes("mutex"), grant(600));
        awaitKeys("mutex/", 2);
        assertThat(waiting).isNotDone();
        other.stop();
        assertThat(waiting.get().getKey().toString()).startsWith("mutex/");
    }

    @Test
    void theNextCandidateLeadsWhenTheFirstResigns() throws Exception {
        Election election = client.getElectionClient();
        ByteSequence office = bytes("office");
        assertThatThrownBy(() -> election.leader(office).get()).hasCauseInstanceOf(NoLeaderException.class);
        LeaderKey first =
                election.campaign(office, grant(600), bytes("ann")).get().getLeader();
        var second = election.campaign(office, grant(600), bytes("bob"));
        awaitKeys("office/", 2);
        election.proclaim(first, bytes("ann again")).get();
        assertThat(election.leader(office).get().getKv().getValue()).isEqualTo(bytes("ann again"));
        assertThat(second).isNotDone();
        election.resign(first).get();
        second.get();
        assertThat(election.leader(office).get().getKv().getValue()).isEqualTo(bytes("bob"));
    }

    @Test
    void theMemberIsListedAndLeads() throws Exception {
        var members = client.getClusterClient().listMember().get().getMembers();
        assertThat(members)
                .map(member -> member.getName() + " " + member.getClientURIs())
                .containsExactly("one [" + server.url() + "]");
        assertThat(client.getMaintenanceClient()
                        .statusMember(server.url())
                        .get()
                        .getLeader())
                .isEqualTo(members.get(0).getId());
    }

    private static void awaitKeys(String prefix, int count) {
        GetOption options = GetOption.builder().isPrefix(true).build();
        eventually(() -> assertThat(
                        client.getKVClient().get(bytes(prefix), options).get().getCount())
                .isEqualTo(count));
    }

    private static long grant(long seconds) throws Exception {
        return client.getLeaseClient().grant(seconds).get().getID();
    }

    private static ByteSequence bytes(String text) {
        return ByteSequence.from(text, UTF_8);
    }
}
