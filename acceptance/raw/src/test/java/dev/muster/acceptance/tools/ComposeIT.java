package dev.muster.acceptance.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acceptance.harness.Await;
import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.NacosApi;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Program;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.yaml.snakeyaml.Yaml;

/**
 * Runs the image's entry point as three plain processes, with the variables of the Dockerfile and the compose file. Each
 * service's name is a loopback address of its own, which it listens on in place of all addresses.
 */
class ComposeIT {
    @RegisterExtension
    static final Sandbox sandbox = Sandbox.asShipped();

    private static final Map<String, String> SECRETS = Map.of(
            "NACOS_AUTH_IDENTITY_VALUE", "the secret of this test's nodes", "MUSTER_ADMIN_PASSWORD", "compose-pw");

    @Test
    void theThreeServicesBecomeOneClusterThatAsksForALoginAndReportsALostNode() throws IOException {
        Path deploy = sandbox.distribution().resolve("deploy");
        JsonNode services = Json.parse(Json.write(new Yaml().load(Files.readString(deploy.resolve("compose.yaml")))))
                .path("services");
        Node ports = sandbox.node();
        Path hosts = sandbox.folder("hosts").resolve("hosts");
        Files.writeString(hosts, "127.0.0.1 localhost\n127.0.0.11 muster1\n127.0.0.12 muster2\n127.0.0.13 muster3\n");
        List<Program> nodes = new ArrayList<>();
        for (Map.Entry<String, JsonNode> service : services.properties()) {
            Map<String, String> environment = environment(deploy, service.getValue(), ports.port());
            environment.put("MUSTER_HOME", sandbox.folder("home").toString());
            environment.put("MUSTER_BIND", service.getKey());
            environment.put("NACOS_APPLICATION_PORT", String.valueOf(ports.port()));
            environment.put("NACOS_CONSOLE_PORT", String.valueOf(ports.consolePort()));
            // Relative, because JAVA_OPTS is split at spaces.
            environment.merge(
                    "JAVA_OPTS", " -Djdk.net.hosts.file=" + hosts.getParent().getFileName() + "/hosts", String::concat);
            nodes.add(sandbox.run(
                    service.getKey(), List.of(deploy.resolve("entrypoint.sh").toString()), environment));
        }
        Http first = new Http("http://127.0.0.11:" + ports.port() + "/nacos");
        Http third = new Http("http://127.0.0.13:" + ports.port() + "/nacos");
        nodes.forEach(node -> node.awaitOutput("is ready"));

        Await.eventually(() -> assertThat(scrape(first))
                .contains("muster_cluster_voters_up 3.0", "muster_log_writable 1.0", "muster_log_has_leader 1.0"));
        new NacosApi(first).tryPublish("a", "x").hasStatus(403);
        first.get("/actuator/prometheus").hasStatus(403);
        new NacosApi(loggedIn(first)).publish("a", "x");
        Await.eventually(
                () -> assertThat(new NacosApi(loggedIn(third)).read("a")).isEqualTo("x"));
        assertThat(ProcessHandle.of(nodes.get(0).pid())
                        .orElseThrow()
                        .info()
                        .arguments()
                        .orElseThrow())
                .contains("-Xmx512m");
        assertThat(scrape(first)).contains("muster_peer_clock_skew_seconds{peer=");

        assertThat(nodes.get(2).stop()).isZero();
        Await.eventually(() -> assertThat(scrape(first))
                .contains("muster_cluster_voters_up 2.0", "muster_peer_up{peer=\"muster3:" + ports.port() + "\"} 0.0"));
    }

    private static Map<String, String> environment(Path deploy, JsonNode service, int port) throws IOException {
        Map<String, String> environment = new HashMap<>(Commands.smallJvm());
        Pattern.compile("(?m)^ENV (?!PATH)(\\w+)=(.*)")
                .matcher(Files.readString(deploy.resolve("Dockerfile")))
                .results()
                .forEach(line -> environment.put(line.group(1), line.group(2)));
        service.path("environment")
                .properties()
                .forEach(variable -> environment.put(
                        variable.getKey(), variable.getValue().asText().replace(":8848", ":" + port)));
        SECRETS.forEach((name, value) ->
                assertThat(environment.put(name, value)).as("no shipped secret").startsWith("${" + name + ":?"));
        return environment;
    }

    private static String scrape(Http node) {
        return loggedIn(node).get("/actuator/prometheus").ok().text();
    }

    /** As Prometheus does it. */
    private static Http loggedIn(Http node) {
        String pair = Node.ADMIN + ":" + SECRETS.get("MUSTER_ADMIN_PASSWORD");
        return node.with("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
    }
}
