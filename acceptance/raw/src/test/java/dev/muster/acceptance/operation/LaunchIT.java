package dev.muster.acceptance.operation;

import static dev.muster.acceptance.harness.Prerequisites.requireCommand;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Isolated("Starting servers would starve the wire tests, which count seconds")
class LaunchIT {
    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    @ParameterizedTest
    @ValueSource(ints = {0, 1000})
    void aTakenPortIsNamed(int offset) throws IOException {
        Node node = sandbox.node();
        try (ServerSocket taken = occupy(node.port() + offset)) {
            assertThat(node.refusal())
                    .contains(String.valueOf(taken.getLocalPort()))
                    .containsPattern("in use|taken");
        }
    }

    @ParameterizedTest
    @CsvSource({"nacos.server.main.port, eighty", "nacos.server.main.port, 70000", "muster.log.snapshot-bytes, -1"})
    void aBadSettingIsNamedWithItsValue(String key, String value) throws IOException {
        assertThat(sandbox.node().set(key, value).refusal()).contains(key, value);
    }

    @Test
    void aSettingWithoutAValueIsNamed() throws IOException {
        assertThat(sandbox.node().arguments("--set", "muster.bind").refusal()).contains("muster.bind");
    }

    @Test
    void anUnknownKeyOfOursIsNamed() throws IOException {
        assertThat(sandbox.node().set("muster.bnid", "127.0.0.1").refusal()).contains("muster.bnid");
    }

    @Test
    void anUnknownKeyIsNotHiddenByAByteOrderMark() throws IOException {
        Node node = withProperties(sandbox.node(), "\uFEFFmuster.bnid = 127.0.0.1\r\n");

        assertThat(node.refusal()).contains("muster.bnid");
    }

    @Test
    void aSecondProcessOnTheFolderExitsAndTheFirstGoesOn() throws IOException {
        try (Node first = sandbox.node().start()) {
            first.api().publish("before", "text");

            assertThat(sandbox.node().in(first.home()).refusal())
                    .contains(first.home().toString())
                    .containsPattern("(?i)another|in use");

            first.api().publish("after", "text");
            first.stop();
            first.start();
            assertThat(List.of(first.api().read("before"), first.api().read("after")))
                    .containsOnly("text");
        }
    }

    @Test
    void aNacosPropertiesFileIsTakenAndAFlagBeatsIt() throws IOException {
        String properties =
                "\uFEFF# 端口\r\n\r\nnacos.server.main.port = %d \r\nserver.tomcat.accesslog.enabled=true\r\n";
        try (Node node = withProperties(sandbox.node(), properties.formatted(sandbox.freePort()))
                .start()) {
            node.program().awaitOutput("server.tomcat.accesslog.enabled");
        }
    }

    @Test
    void byDefaultItListensOnLoopbackOnly() throws IOException {
        requireCommand(sandbox, "ss", "--version");
        try (Node node = sandbox.node().start()) {
            Program ss = sandbox.run(
                    "ss", List.of("ss", "--no-header", "--listening", "--tcp", "--udp", "--numeric", "--processes"));
            assertThat(ss.awaitExit()).isZero();

            assertThat(ss.output()
                            .lines()
                            .filter(line ->
                                    line.contains("pid=" + node.program().pid() + ",")))
                    .map(line -> line.split("\\s+", -1)[4])
                    .anyMatch(address -> address.endsWith(":" + node.grpcPort()))
                    .allMatch(address -> address.matches("(127\\.0\\.0\\.1|\\[::ffff:127\\.0\\.0\\.1]|\\[::1]):\\d+"));
        }
    }

    private static ServerSocket occupy(int port) throws IOException {
        return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
    }

    private static Node withProperties(Node node, String text) throws IOException {
        Files.writeString(Files.createDirectory(node.home().resolve("conf")).resolve("application.properties"), text);
        return node;
    }
}
