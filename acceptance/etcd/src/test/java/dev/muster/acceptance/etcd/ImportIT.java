package dev.muster.acceptance.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Authority;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.history.etcd.Grpc;
import dev.muster.etcd.api.KeyValue;
import dev.muster.etcd.api.PutRequest;
import dev.muster.etcd.api.RangeResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code muster import etcd}, from Debian's etcd. */
class ImportIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void keysKeepTheirRevisionsAndLeases() throws IOException {
        Server etcd = Server.etcd(sandbox).start();
        Server muster = Server.muster(sandbox).start();
        RangeResponse expected;
        try (Grpc source = etcd.connect()) {
            source.grant(7, 600);
            source.grant(-8, 700);
            for (int i = 0; i < 150; i++) source.put("key-" + i % 100, "值" + i);
            for (int i = 0; i < 6; i++) source.put("large-" + i, "x".repeat(1_500_000));
            source.put(PutRequest.newBuilder().setKey(Grpc.ZERO).setLease(7));
            source.compact(source.delete("key-3"));
            expected = source.everything();
        }
        long revision = expected.getHeader().getRevision();

        assertThat(run(Map.of(), etcd.url(), "--to", muster.url()).awaitExit(0))
                .contains("Copied 106 keys and 2 leases as of revision " + revision);
        assertThat(run(Map.of(), etcd.url(), "--to", muster.url()).awaitExit(1)).contains("not empty");

        muster.kill();
        try (Grpc target = muster.start().connect()) {
            assertThat(target.everything().getKvsList().equals(expected.getKvsList()))
                    .as("equal keys")
                    .isTrue();
            assertThat(target.put("new", "x")).isGreaterThan(revision);
            assertThat(muster.etcdctl().run("lease timetolive 7")).contains("granted with TTL(600s)");
            muster.etcdctl().run("lease revoke 7");
            assertThat(target.everything().getKvsList()).map(KeyValue::getKey).doesNotContain(Grpc.ZERO);
        }
    }

    @Test
    void bothEndsMayAskForACertificateAndALogin() throws IOException {
        var authority = new Authority(sandbox, "etcd");
        Authority.Issued shown = authority.issue("127.0.0.9");
        Server etcd = Server.etcd(sandbox).secure(authority).start();
        Server muster = Server.muster(sandbox)
                .secure(authority)
                .variable("MUSTER_ETCD_ROOT_PASSWORD", "new-pw")
                .start();
        etcd.etcdctl().showing(authority, shown).enableAuth("old-pw").run("put key value");
        List<String> arguments = new ArrayList<>(List.of(etcd.url(), "--to", muster.url()));
        assertThat(run(Map.of(), arguments.toArray(String[]::new)).awaitExit(1))
                .contains("cannot talk to " + etcd.url())
                .hasLineCount(1);
        for (String end : List.of("--from-", "--"))
            arguments.addAll(List.of(
                    end + "cacert=" + authority.certificate(),
                    end + "cert=" + shown.certificate(),
                    end + "key=" + shown.key()));
        String[] secured = arguments.toArray(String[]::new);

        assertThat(run(Map.of("ETCDCTL_PASSWORD", "wrong"), secured).awaitExit(1))
                .contains("authentication failed");
        assertThat(run(Map.of("ETCDCTL_PASSWORD", "old-pw"), secured).awaitExit(1))
                .contains(muster.url() + " answered");
        run(Map.of("ETCDCTL_PASSWORD", "old-pw", "MUSTER_ETCD_ROOT_PASSWORD", "new-pw"), secured)
                .awaitExit(0);
        assertThat(muster.etcdctl()
                        .showing(authority, shown)
                        .with("--user=root:new-pw")
                        .value("key"))
                .isEqualTo("value");
    }

    private static Program run(Map<String, String> passwords, String... arguments) throws IOException {
        var command = new ArrayList<>(
                List.of(sandbox.distribution().resolve("bin/muster").toString(), "import", "etcd"));
        command.addAll(List.of(arguments));
        var environment = new HashMap<>(Server.smallJvm());
        environment.putAll(passwords);
        return sandbox.run("muster import etcd", command, environment);
    }
}
