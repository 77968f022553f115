package dev.muster.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.muster.cluster.NodeAddress;
import dev.muster.server.admin.NodeReport;
import dev.muster.server.node.DataFolder;
import dev.muster.server.settings.Addresses;
import dev.muster.server.settings.Home;
import dev.muster.server.settings.Setting;
import dev.muster.server.settings.SettingException;
import dev.muster.server.settings.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code muster cluster dev}: each node is a process with a home of its own, so that it can be killed and started by hand. */
@Command(
        name = "dev",
        description = "Run a cluster on this machine, for trying things out. Ctrl-C stops it; its data stays.")
final class DevCommand implements Callable<Integer> {
    private static final int PORT_STEP = 10;
    private static final int MAX_NODES = 9;

    @Mixin
    HomeOptions options = new HomeOptions();

    @Option(
            names = "--nodes",
            paramLabel = "N",
            description = "How many. Their main ports go up in tens from nacos.server.main.port. Default: 3.")
    int nodes = 3;

    private final List<Process> processes = new CopyOnWriteArrayList<>();
    private volatile boolean stopping;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (nodes < 1 || nodes > MAX_NODES) throw new SettingException("--nodes must be from 1 to " + MAX_NODES);
        int firstPort = Addresses.mainPort(options.settings());
        List<NodeAddress> addresses = IntStream.range(0, nodes)
                .mapToObj(i -> new NodeAddress("127.0.0.1", firstPort + PORT_STEP * i))
                .toList();
        return UntilSignalled.run(() -> start(addresses), this::stop);
    }

    private void start(List<NodeAddress> addresses) throws IOException, InterruptedException {
        Path root = options.home().path().resolve("dev-cluster/" + nodes + "-nodes");
        DataFolder.createPrivate(root);
        String secret = UUID.randomUUID().toString();
        for (int i = 0; i < nodes; i++) {
            Home home = new Home(root.resolve("node" + (i + 1)));
            configure(home, addresses.get(i), addresses, secret);
            processes.add(launch(home));
        }
        HomeOptions first = new HomeOptions();
        first.path = root.resolve("node1");
        AdminClient client = new AdminClient(new TlsOptions().open(first, "http://" + addresses.get(0)), first);
        for (int i = 0; i < nodes; i++) {
            while (!canWrite(client, addresses.get(i))) {
                if (!processes.stream().allMatch(Process::isAlive))
                    throw new IOException("a node did not start; see its lines above");
                Thread.sleep(200);
            }
        }
        System.out.println("\n" + ClusterCommand.describe(client.status(addresses.get(0))));
        System.out.println("Point clients at "
                + addresses.stream().map(NodeAddress::toString).collect(Collectors.joining(",")));
        System.out.printf(
                "Each node has a console at its main port + 1, the first at 127.0.0.1:%d. For a password, run: muster admin reset-password --home %s%n",
                addresses.get(0).port() + 1, forShell(first.path));
        for (int i = 0; i < nodes; i++)
            System.out.printf(
                    "%s is process %d, with --home %s%n",
                    addresses.get(i), processes.get(i).pid(), forShell(root.resolve("node" + (i + 1))));
    }

    private static void configure(Home home, NodeAddress self, List<NodeAddress> all, String secret)
            throws IOException {
        Files.createDirectories(requireNonNull(home.properties().getParent()));
        Files.write(home.clusterConf(), all.stream().map(NodeAddress::toString).toList());
        Files.write(
                home.properties(),
                List.of(
                        Setting.MODE.key() + "=cluster",
                        Setting.MAIN_PORT.key() + "=" + self.port(),
                        Setting.CONSOLE_PORT.key() + "=" + (self.port() + 1),
                        Setting.SECRET_KEY.key() + "=dev",
                        Setting.SECRET_VALUE.key() + "=" + secret));
    }

    private Process launch(Home home) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                System.getProperty("muster.launcher"),
                "server",
                "--home",
                home.path().toString()));
        options.flags.forEach((key, value) -> {
            if (key.startsWith("muster.")) command.addAll(List.of("--set", key + "=" + value));
        });
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeAll(Settings.variables());
        Process process = builder.start();
        String name = String.valueOf(home.path().getFileName());
        new Thread(() -> relay(name, process, home), name).start();
        return process;
    }

    private void relay(String name, Process process, Home home) {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            output.lines().forEach(line -> System.out.println(name + " | " + line));
        } catch (IOException | UncheckedIOException e) {
            if (!stopping) System.out.println(name + " | its output is lost: " + e.getMessage());
        }
        if (!stopping)
            System.out.println(name + " has ended. To start it again: muster server --home " + forShell(home.path()));
    }

    private static String forShell(Path path) {
        String text = path.toString();
        return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    private static boolean canWrite(AdminClient client, NodeAddress node) {
        try {
            NodeReport report = client.status(node);
            return !report.standalone() && report.obstacle().isEmpty();
        } catch (IOException notYet) {
            return false;
        }
    }

    private void stop() {
        stopping = true;
        processes.forEach(process -> process.toHandle().destroy());
        processes.forEach(process -> process.onExit().join());
    }
}
