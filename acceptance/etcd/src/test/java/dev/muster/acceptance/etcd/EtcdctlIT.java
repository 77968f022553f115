package dev.muster.acceptance.etcd;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Authority;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EtcdctlIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void keysLeasesLocksElectionsAndABackup() throws Exception {
        Etcdctl etcdctl = Server.muster(sandbox).start().etcdctl();
        Program watch = etcdctl.start("watch --rev=1 --prefix app/");
        assertThat(etcdctl.run("put app/name", "值 with spaces")).isEqualTo("OK");
        String lease = etcdctl.run("lease grant 600").split(" ", -1)[1];
        etcdctl.run("put app/leased x --lease=" + lease);
        assertThat(etcdctl.run("lease keep-alive --once", lease)).contains("TTL(600)");
        assertThat(etcdctl.run("lease timetolive --keys", lease)).contains("[app/leased]");
        etcdctl.run("lease revoke", lease);
        watch.awaitOutput("PUT\napp/name\n值 with spaces\nPUT\napp/leased\nx\nDELETE\napp/leased\n");

        takeTurns(etcdctl, "lock mutex", "mutex/");
        takeTurns(etcdctl, "elect office me", "office/");

        assertThat(etcdctl.run("endpoint status")).contains("true");
        assertThat(etcdctl.run("endpoint hashkv")).matches(".*, \\d+");
        assertThat(etcdctl.run("alarm list")).isEmpty();
        assertThat(etcdctl.run("defrag")).contains("Finished defragmenting");

        String backup = sandbox.folder("backup").resolve("snapshot.db").toString();
        assertThat(etcdctl.run("snapshot save", backup)).contains("Snapshot saved");
        etcdctl.run("put app/name later");
        Server restored = Server.muster(sandbox);
        sandbox.muster(restored.data(), "snapshot", "restore", backup).awaitExit(0);
        assertThat(restored.start().etcdctl().value("app/name")).isEqualTo("值 with spaces");
    }

    /** Both commands print their key once it is their turn, and give way when they are told to stop. */
    private static void takeTurns(Etcdctl etcdctl, String command, String prefix) throws IOException {
        Program first = etcdctl.start(command);
        first.awaitOutput(prefix);
        Program second = etcdctl.start(command);
        eventually(
                () -> assertThat(etcdctl.run("get --prefix --keys-only", prefix).split("\\s+"))
                        .hasSize(2));
        assertThat(second.output()).isEmpty();
        first.stop();
        second.awaitOutput(prefix);
        second.stop();
    }

    @Test
    void aUserReachesOnlyTheKeysOfItsRoles() throws Exception {
        Etcdctl anybody = Server.muster(sandbox).start().etcdctl();
        Etcdctl root = anybody.enableAuth("root-pw");
        for (String command : List.of(
                "put secret s",
                "role add app",
                "role grant-permission app readwrite app/ --prefix",
                "role grant-permission app read shared",
                "user add ann:ann-pw",
                "user grant-role ann app")) root.run(command);
        Etcdctl ann = anybody.with("--user=ann:ann-pw");

        ann.run("put app/a 1");
        assertThat(ann.value("app/a")).isEqualTo("1");
        assertThat(ann.value("shared")).isEmpty();
        String file = sandbox.folder("backup").resolve("snapshot.db").toString();
        for (String command : List.of("get secret", "get --prefix app", "put shared x", "del secret", "user list"))
            assertThat(ann.refusal(command)).as(command).contains("permission denied");
        assertThat(ann.refusal("snapshot save", file)).contains("permission denied");
        assertThat(anybody.refusal("get app/a")).contains("user name is empty");
        assertThat(anybody.with("--user=ann:wrong").refusal("get app/a")).contains("authentication failed");
        assertThat(root.run("role get app")).contains("[app/, app0) (prefix app/)", "shared");

        root.run("user revoke-role ann app");
        assertThat(ann.refusal("get app/a")).contains("permission denied");
        root.run("auth disable");
        assertThat(anybody.value("secret")).isEqualTo("s");
    }

    @Test
    void aClientCertificateOpensThePortAndNamesTheUser() throws Exception {
        var authority = new Authority(sandbox, "etcd");
        Etcdctl bare = Server.muster(sandbox).secure(authority).start().etcdctl();
        // The harness puts the address in the common name.
        Etcdctl client = bare.showing(authority, authority.issue("127.0.0.9"));
        client.run("put mine 1");
        client.run("put other 2");
        Program withNone =
                bare.with("--cacert=" + authority.certificate()).impatient().start("get mine");
        Authority.Issued foreign = new Authority(sandbox, "stranger").issue("127.0.0.9");
        bare.showing(authority, foreign).impatient().refusal("get mine");
        assertThat(withNone.awaitExit()).isNotZero();

        client.run("user add 127.0.0.9 --no-password");
        client.run("role add reader");
        client.run("role grant-permission reader read mine");
        client.run("user grant-role 127.0.0.9 reader");
        client.enableAuth("root-pw");
        assertThat(client.value("mine")).isEqualTo("1");
        assertThat(client.refusal("get other")).contains("permission denied");
    }
}
