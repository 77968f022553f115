package dev.muster.acceptance.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Authority;
import dev.muster.acceptance.harness.Prerequisites;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Debian's etcdctl with some flags in place. Commands are split at spaces; further arguments are not. */
record Etcdctl(Sandbox sandbox, List<String> prefix) {
    static Etcdctl at(Sandbox sandbox, String endpoints) {
        Prerequisites.requireCommand(sandbox, "etcdctl", "version");
        return new Etcdctl(
                sandbox, List.of("etcdctl", "--endpoints=" + endpoints, "--dial-timeout=60s", "--command-timeout=60s"));
    }

    Etcdctl with(String... flags) {
        return new Etcdctl(
                sandbox, Stream.concat(prefix.stream(), Stream.of(flags)).toList());
    }

    Etcdctl showing(Authority authority, Authority.Issued issued) {
        return with("--cacert=" + authority.certificate(), "--cert=" + issued.certificate(), "--key=" + issued.key());
    }

    /** Gives up soon, for a call that will get no answer. */
    Etcdctl impatient() {
        return with("--dial-timeout=3s", "--command-timeout=3s");
    }

    Program start(String command, String... more) throws IOException {
        var all = new ArrayList<>(prefix);
        all.addAll(List.of(command.split(" ")));
        all.addAll(List.of(more));
        return sandbox.run("etcdctl " + command, all);
    }

    String run(String command, String... more) throws IOException {
        return start(command, more).awaitExit(0).strip();
    }

    String refusal(String command, String... more) throws IOException {
        Program program = start(command, more);
        assertThat(program.awaitExit()).as(program::output).isNotZero();
        return program.output();
    }

    String value(String key) throws IOException {
        return run("get --print-value-only", key);
    }

    /** Turns auth on, and returns an etcdctl that logs in as root. */
    Etcdctl enableAuth(String password) throws IOException {
        run("user add root:" + password);
        run("user grant-role root root");
        run("auth enable");
        return with("--user=root:" + password);
    }
}
