package dev.muster.acceptance.etcd;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Cluster;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Prerequisites;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Debian's Patroni and PostgreSQL. Patroni uses the JSON gateway. */
@Tag("long")
class PatroniIT {
    private static final String SETTINGS = """
            scope: drill
            name: %1$s
            etcd3: {hosts: '%2$s'}
            restapi: {listen: '127.0.0.1:%3$d', connect_address: '127.0.0.1:%3$d'}
            watchdog: {mode: 'off'}
            bootstrap:
              dcs: {ttl: 30, loop_wait: 2, retry_timeout: 10}
              initdb: [no-sync, {auth: trust}]
            postgresql:
              listen: '127.0.0.1:%4$d'
              connect_address: '127.0.0.1:%4$d'
              data_dir: '%5$s/data'
              pgpass: '%5$s/pgpass'
              bin_dir: '%6$s'
              parameters: {unix_socket_directories: ''}
              authentication:
                superuser: {username: postgres, password: drill}
                replication: {username: replicator, password: drill}
            """;

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private final List<Program> started = new ArrayList<>();

    private record Member(Path settings, Http api, int databasePort) {
        String query(String sql) throws IOException {
            return sandbox.execute(
                            "psql", "-XAtq", "-h", "127.0.0.1", "-p", "" + databasePort, "-U", "postgres", "-c", sql)
                    .strip();
        }
    }

    @Test
    void aSwitchoverMovesTheLeaderKeyAndTheWrites() throws Exception {
        Prerequisites.requireOwnNetwork();
        Prerequisites.requireCommand(sandbox, "patroni", "--version");
        Prerequisites.requireCommand(sandbox, "pg_config", "--bindir");
        int port = sandbox.freePort();
        try (Cluster cluster = Server.cluster(sandbox, port)) {
            String urls = Server.urls(cluster.nodes(), port);
            Etcdctl etcdctl = Etcdctl.at(sandbox, urls);
            try {
                Member first = start("first", urls, "/primary");
                Member second = start("second", urls, "/replica");
                first.query("create table notes as select 'before' as note");
                eventually(() -> assertThat(second.query("table notes")).isEqualTo("before"));
                assertThat(etcdctl.value("/service/drill/leader")).isEqualTo("first");

                eventually(() -> assertThat(sandbox.execute(
                                "patronictl",
                                "-c",
                                first.settings.toString(),
                                "switchover",
                                "--leader=first",
                                "--candidate=second",
                                "--force"))
                        .contains("Successfully switched over"));
                eventually(() -> second.api.get("/primary").ok());
                assertThat(etcdctl.value("/service/drill/leader")).isEqualTo("second");
                eventually(() -> second.query("update notes set note = 'after'"));
                eventually(() -> assertThat(first.query("table notes")).isEqualTo("after"));
            } finally {
                // PostgreSQL is no child of Patroni's, so only a clean stop ends it.
                started.forEach(Program::stop);
            }
        }
    }

    private Member start(String name, String urls, String role) throws IOException {
        int port = sandbox.freePort();
        Path folder = sandbox.folder(name);
        String programs = sandbox.execute("pg_config", "--bindir").strip();
        Path settings = Files.writeString(
                folder.resolve("patroni.yml"),
                SETTINGS.formatted(name, urls.replace("http://", ""), port, port + 1, folder, programs));
        // PostgreSQL does not run as root, which the tests are in their namespace.
        Program patroni =
                sandbox.run("Patroni " + name, List.of("unshare", "--map-user=nobody", "patroni", settings.toString()));
        started.add(patroni);
        var member = new Member(settings, new Http("http://127.0.0.1:" + port), port + 1);
        patroni.await(() -> member.api.get(role).ok());
        return member;
    }
}
