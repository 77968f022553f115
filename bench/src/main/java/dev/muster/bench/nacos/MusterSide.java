package dev.muster.bench.nacos;

import dev.muster.bench.servers.Node;
import dev.muster.bench.servers.Side;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The Muster package with its default settings, serving the Nacos protocols. */
public record MusterSide(Path folder, String javaOptions) implements Side {
    @Override
    public String name() {
        return "Muster";
    }

    @Override
    public ProcessBuilder install(Node node, List<Node> all) throws IOException {
        Files.write(node.home().resolve("conf/application.properties"), NacosHttp.enrol(node, all));
        var command = new ProcessBuilder(
                folder.toAbsolutePath().resolve("bin/muster").toString(),
                "server",
                "--home",
                node.home().toString(),
                "-m",
                all.size() == 1 ? "standalone" : "cluster");
        command.environment().put("MUSTER_ADMIN_PASSWORD", NacosHttp.PASSWORD);
        if (!javaOptions.isEmpty()) {
            command.environment().merge("JAVA_OPTS", javaOptions, (users, ours) -> ours + " " + users);
        }
        return command;
    }

    @Override
    public void checkServing(List<Node> all) throws IOException {
        NacosHttp.checkServing(all);
    }
}
