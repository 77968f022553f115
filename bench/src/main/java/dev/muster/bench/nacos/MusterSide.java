package dev.muster.bench.nacos;

import dev.muster.bench.servers.Launcher;
import dev.muster.bench.servers.Node;
import dev.muster.bench.servers.Side;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The Muster package, serving the Nacos protocols.
 *
 * @param settings the lines of application.properties in which a node departs from the defaults
 */
public record MusterSide(Path folder, String javaOptions, Function<Node, List<String>> settings) implements Side {
    MusterSide(Path folder, String javaOptions) {
        this(folder, javaOptions, node -> List.of());
    }

    @Override
    public String name() {
        return "Muster";
    }

    @Override
    public ProcessBuilder install(Node node, List<Node> all) throws IOException {
        List<String> lines = new ArrayList<>(NacosHttp.enrol(node, all));
        lines.addAll(settings.apply(node));
        Files.write(node.home().resolve("conf/application.properties"), lines);
        var command = new ProcessBuilder(Launcher.command(
                folder, "server", "--home", node.home().toString(), "-m", all.size() == 1 ? "standalone" : "cluster"));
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
