package dev.muster.acceptance.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("Starting servers would starve the wire tests, which count seconds")
class AdministratorIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @Test
    void aGeneratedPasswordIsKeptFromOthersAndCanBeResetWhetherTheNodeRunsOrNot() throws IOException {
        Node node = sandbox.node()
                .environment("MUSTER_ADMIN_PASSWORD", "")
                .set(Node.AUTH_ENABLED, true)
                .start();
        Path file = node.home().resolve("data/admin-password");
        String first = Files.readString(file).strip();
        Http firstToken = node.as(Node.ADMIN, first);

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(node.program().output()).contains(file.toString()).doesNotContain(first);

        assertThat(node.command("admin", "reset-password").awaitExit(0)).contains("is now", file.toString());
        firstToken.get("/v3/auth/user/list").hasStatus(403);
        node.login(Node.ADMIN, first).hasStatus(403);
        Http secondToken = node.as(Node.ADMIN, Files.readString(file).strip());
        secondToken.get("/v3/admin/core/audit").data();

        node.kill();
        assertThat(node.command("admin", "reset-password", "--set", "muster.admin.password=third")
                        .awaitExit(0))
                .contains("When the node starts");
        node.start();

        assertThat(file).doesNotExist();
        assertThat(Json.column(
                        node.as(Node.ADMIN, "third")
                                .get("/v3/admin/core/audit", "outcome", "ok")
                                .data()
                                .path("pageItems"),
                        "operation"))
                .containsExactly("admin reset-password", "admin reset-password", "create the first administrator");
        secondToken.get("/v3/auth/user/list").hasStatus(403);
    }
}
