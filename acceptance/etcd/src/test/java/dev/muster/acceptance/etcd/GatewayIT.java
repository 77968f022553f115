package dev.muster.acceptance.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Prerequisites;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The tests that Debian's python3-etcd3gw ships. They know only 127.0.0.1:2379. */
class GatewayIT {
    /** The library's default path was removed in etcd 3.4. */
    private static final String SUITE = """
            import sys, pytest
            from etcd3gw.client import Etcd3Client as C
            C.__init__.__defaults__ = tuple('/v3/' if d == '/v3alpha/' else d for d in C.__init__.__defaults__)
            sys.exit(pytest.main(['-q', '-p', 'no:cacheprovider', '--pyargs', 'etcd3gw.tests.test_etcd3gw']))
            """;

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void allPassAndNoneIsSkipped() throws IOException {
        Prerequisites.requireOwnNetwork();
        Prerequisites.requireCommand(sandbox, "/usr/bin/python3", "-c", "import etcd3gw, oslotest, pytest");
        Server.muster(sandbox).listenOn("127.0.0.1", 2379).start();
        Program suite = sandbox.run(
                "the etcd3gw tests", List.of("/usr/bin/python3", "-B", "-c", SUITE), Map.of("no_proxy", "*"));
        assertThat(suite.awaitExit(0)).contains(" passed").doesNotContain(" skipped");
    }
}
