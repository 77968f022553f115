package dev.muster.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.bench.etcd.EtcdRows;
import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Suite;
import dev.muster.bench.nacos.AccessRows;
import dev.muster.bench.nacos.AdminCalls;
import dev.muster.bench.nacos.DatabaseRows;
import dev.muster.bench.nacos.MusterSide;
import dev.muster.bench.nacos.NacosRows;
import dev.muster.bench.nacos.NacosSide;
import dev.muster.bench.nacos.Scale;
import dev.muster.bench.nacos.SdkClients;
import dev.muster.bench.servers.Shell;
import dev.muster.bench.servers.Side;
import dev.muster.bench.zookeeper.ZooKeeperRows;
import java.io.IOException;
import java.io.PrintStream;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.logging.LogManager;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line. Tables go to standard output and raw results to standard error. */
@Command(
        name = "bench/run",
        description = "Runs a peer and Muster on the same load in turn. JAVA_OPTS goes to Muster's JVM.",
        sortOptions = false,
        showDefaultValues = true,
        usageHelpWidth = 110)
public final class Bench implements Callable<Integer> {
    private static final String SCALE = "scale";
    private static final String ADMIN = "admin";
    private static final Set<String> USUAL_GROUPS =
            NacosRows.all().stream().map(Row::group).collect(Collectors.toUnmodifiableSet());

    private final Path root = Path.of(System.getProperty("bench.root", "."));
    private final DatabaseRows databaseRows = new DatabaseRows();

    enum Only {
        PEER,
        MUSTER
    }

    @Parameters(paramLabel = "NACOS_FOLDER", description = "An unpacked Nacos distribution. It is only read.")
    @Nullable
    Path nacosFolder;

    @Option(names = "--rows", split = ",", paramLabel = "NAME", description = "Rows or groups, as listed below.")
    List<String> names = List.of("one-node");

    @Option(names = "--only", paramLabel = "peer|muster", description = "Run one side.")
    @Nullable
    Only only;

    @Option(names = "--rounds", paramLabel = "N", description = "Rounds for each row and side.")
    int rounds = 3;

    @Option(names = "--warm", paramLabel = "SECONDS", description = "The cap on each row's warm-up.")
    int warmCapSeconds = 60;

    @Option(names = "--seconds", paramLabel = "SECONDS", description = "Measuring time of a round.")
    int measureSeconds = 10;

    @Option(names = "--no-lowered", description = "Leave out Nacos with its delays lowered.")
    boolean noLowered;

    @Option(names = "--scale-percent", paramLabel = "N", description = "The size that `scale` grows to.")
    int scalePercent = 100;

    @Option(names = "--muster", paramLabel = "FOLDER", description = "An unpacked Muster package.")
    Path musterFolder = root.resolve("server/target/muster-0.2.0");

    @Option(names = "--keep", description = "Keep the homes and logs. They are always kept after a failure.")
    boolean keep;

    @Option(names = "--no-build", description = "Use the last build.")
    boolean noBuild;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this text.")
    boolean help;

    public static void main(String[] args) {
        System.setOut(new PrintStream(System.out, true, UTF_8));
        System.setErr(new PrintStream(System.err, true, UTF_8));
        // gRPC and Vert.x log every connection that closes. Failures are reported where replies are checked.
        LogManager.getLogManager().reset();
        // An interrupted run must leave no server behind, and a frozen one heeds only SIGKILL.
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly)));
        var bench = new Bench();
        var commandLine = new CommandLine(bench).setCaseInsensitiveEnumValuesAllowed(true);
        commandLine.getCommandSpec().usageMessage().footer(bench.catalogue());
        commandLine.setExecutionExceptionHandler((e, command, parsed) -> {
            System.err.println(e instanceof IllegalArgumentException ? e.getMessage() : e.toString());
            return 2;
        });
        System.exit(commandLine.execute(args));
    }

    /** Exits with 1 if an operation failed on either side; a missed target is no failure. */
    @Override
    public Integer call() throws Exception {
        Path folder = Objects.requireNonNull(nacosFolder).toAbsolutePath();
        check(folder);
        Path work = Files.createTempDirectory(root.resolve("bench/target"), "run-");
        SdkClients.configure(work.resolve("sdk"));
        var report = new Report();
        var runner = new Runner(work, report);
        try {
            for (Suite suite : suites(folder)) compare(runner, report, suite);
            if (names.contains(ADMIN))
                AdminCalls.run(
                        runner.activate(new MusterSide(musterFolder, "-Xmx2g"), 1)
                                .node(0),
                        System.out);
            if (names.contains(SCALE)) {
                Side side = only == Only.PEER ? new NacosSide(folder, false) : new MusterSide(musterFolder, "-Xmx1g");
                new Scale(runner.activate(side, 1), scalePercent, measureSeconds).run(System.out);
            }
        } finally {
            runner.stop();
            databaseRows.close();
        }
        if (keep || report.anyFailures()) {
            System.err.println("Homes and logs are in " + work);
        } else {
            Shell.run("rm", "-rf", work.toString());
        }
        return report.anyFailures() ? 1 : 0;
    }

    private List<Suite> suites(Path nacosHome) {
        Side nacos = new NacosSide(nacosHome, false);
        Side lowered = new NacosSide(nacosHome, true);
        Side muster = new MusterSide(musterFolder, "");
        return List.of(
                new Suite(NacosRows.all(), nacos, lowered, muster),
                new Suite(
                        databaseRows.all(),
                        databaseRows.side(nacos, nacosHome),
                        null,
                        databaseRows.side(muster, musterFolder)),
                AccessRows.suite(muster, false),
                AccessRows.suite(muster, true),
                EtcdRows.suite(musterFolder),
                ZooKeeperRows.suite(musterFolder),
                ZooKeeperRows.engines(musterFolder));
    }

    private void compare(Runner runner, Report report, Suite suite) {
        Side lowered = suite.lowered();
        Side variant = suite.variant();
        List<Row> rows = suite.rows().stream()
                .filter(row -> names.stream().anyMatch(name -> selects(name, row)))
                .toList();
        for (Row row : rows) {
            List<Side> sides = new ArrayList<>();
            if (only != Only.MUSTER) {
                sides.add(suite.peer());
                if (lowered != null && row.timers() && !noLowered) sides.add(lowered);
            }
            if (only != Only.PEER) {
                sides.add(suite.muster());
                if (variant != null) sides.add(variant);
            }
            runner.run(row, sides, rounds, warmCapSeconds, measureSeconds);
        }
        if (!rows.isEmpty()) {
            System.out.printf(
                    "%d cores, Java %s; rounds: %d of %d s, after a warm-up of at most %d s.%n%n%s%n",
                    Runtime.getRuntime().availableProcessors(),
                    System.getProperty("java.version"),
                    rounds,
                    measureSeconds,
                    warmCapSeconds,
                    report.table(rows, suite.peer(), lowered, suite.muster()));
            if (variant != null) System.out.println(report.table(rows, suite.peer(), lowered, variant));
        }
    }

    private void check(Path folder) throws IOException {
        for (String name : names) {
            require(
                    name.equals(SCALE) || name.equals(ADMIN) || allRows().anyMatch(row -> selects(name, row)),
                    "No row or group is called " + name + "; --help lists them.");
        }
        require(
                rounds > 0 && measureSeconds > 0 && warmCapSeconds > 0 && scalePercent > 0,
                "--rounds, --seconds, --warm and --scale-percent must be at least 1.");
        require(
                only == Only.MUSTER || Files.exists(folder.resolve("target/nacos-server.jar")),
                folder + " is no Nacos distribution: it lacks target/nacos-server.jar.");
        require(
                only == Only.PEER || Files.exists(musterFolder.resolve("bin/muster")),
                musterFolder + " is no Muster package: it lacks bin/muster.");
        require(
                NetworkInterface.networkInterfaces()
                        .allMatch(each -> each.getName().equals("lo")),
                "Start the benchmark with bench/run, which gives it a network of its own.");
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalArgumentException(problem);
        }
    }

    private Stream<Row> allRows() {
        return suites(root).stream().flatMap(suite -> suite.rows().stream());
    }

    private static boolean selects(String name, Row row) {
        return name.equals(row.id()) || groups(row).contains(name);
    }

    /** Only the rows beside a plain Nacos belong to a size; the others run when they are asked for. */
    private static List<String> groups(Row row) {
        return !USUAL_GROUPS.contains(row.group())
                ? List.of(row.group())
                : List.of(row.group(), row.nodes() == 1 ? "one-node" : "three-nodes");
    }

    private String catalogue() {
        return allRows()
                .map(row -> String.format("  %-26s%s%n", row.id(), String.join(", ", groups(row))))
                .collect(Collectors.joining(
                        "",
                        "\nRows and their groups:\n",
                        "  scale (Muster alone, with a 1 GB heap)\n  admin (Muster alone: each admin call at scale)"));
    }
}
