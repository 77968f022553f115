package dev.muster.bench.nacos;

import static java.nio.file.StandardOpenOption.APPEND;

import dev.muster.bench.servers.Node;
import dev.muster.bench.servers.Shell;
import dev.muster.bench.servers.Side;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * Nacos, started by a copy of its own script so that it has its own JVM flags.
 *
 * @param lowered whether the push and Distro delays are zero. The election timeout is left alone: Nacos raises any
 *     value below its default of 5 s back to that.
 * @param memory JVM flags in place of the script's heap sizes, or empty
 */
record NacosSide(Path folder, boolean lowered, String memory) implements Side {
    /** With its defaults, and lowered. */
    static List<Side> both(Path folder, String memory) {
        return List.of(new NacosSide(folder, false, memory), new NacosSide(folder, true, memory));
    }

    @Override
    public String name() {
        return lowered ? "Nacos with no delays" : "Nacos";
    }

    @Override
    public void checkPresent() {
        if (!Files.exists(folder.resolve("target/nacos-server.jar")))
            throw new IllegalArgumentException(
                    "These rows need a Nacos distribution, and " + folder + " lacks target/nacos-server.jar.");
    }

    @Override
    public ProcessBuilder install(Node node, List<Node> all) throws IOException {
        Path home = node.home();
        Shell.run("cp", "-RL", "--no-preserve=mode", folder.resolve("conf").toString(), home.toString());
        Files.createSymbolicLink(home.resolve("target"), folder.resolve("target"));
        Path properties = home.resolve("conf/application.properties");
        // The script prompts for each secret that the file leaves empty, even if a later line sets it.
        Files.writeString(
                properties, Files.readString(properties).replaceAll("(?m)^nacos\\.core\\.auth\\.\\S+=$", "") + "\n");
        Files.write(properties, settings(node, all), APPEND);

        Path script = Files.createDirectory(home.resolve("bin")).resolve("startup.sh");
        String original = Files.readString(folder.resolve("bin/startup.sh"));
        String inForeground = original.replaceAll("(?m)^\\s*nohup (.*) >> .*&$", "exec $1");
        if (inForeground.equals(original)) {
            throw new IOException("cannot find where " + folder + "/bin/startup.sh starts Java");
        }
        Files.writeString(script, inForeground);

        var command = all.size() == 1
                ? new ProcessBuilder("bash", script.toString(), "-m", "standalone")
                : new ProcessBuilder("bash", script.toString(), "-p", "embedded");
        command.environment().put("JAVA_OPT", "-Duser.home=" + home + " -Dnacos.server.ip=" + Node.HOST);
        command.environment().put("CUSTOM_NACOS_MEMORY", memory);
        return command;
    }

    @Override
    public void checkServing(List<Node> all) throws IOException {
        NacosHttp.checkServing(all);
    }

    /** Its election timeout, and as much again for its nodes to look up the new leader. */
    @Override
    public Duration calm() {
        return Duration.ofSeconds(10);
    }

    /** It exits if its first read comes between an election and its next look for the leader. */
    @Override
    public boolean endsWhileStarting() {
        return true;
    }

    private List<String> settings(Node node, List<Node> all) throws IOException {
        List<String> settings = new ArrayList<>(NacosHttp.enrol(node, all));
        settings.add("nacos.core.auth.plugin.nacos.token.secret.key="
                + Base64.getEncoder().encodeToString(new byte[48]));
        if (all.size() > 1) {
            // This migration of 2.x data gives up before the first election, and the node then exits.
            settings.add("nacos.config.namespace.compatible.mode=false");
            // Three JVMs starting on a small machine can need more than the default 3 s to create their databases.
            settings.add("db.pool.config.connectionTimeout=60000");
        }
        if (lowered) {
            settings.add("nacos.naming.push.pushTaskDelay=0");
            settings.add("nacos.core.protocol.distro.data.sync.delayMs=0");
        }
        return settings;
    }
}
