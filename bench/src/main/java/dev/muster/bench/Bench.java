package dev.muster.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.muster.bench.measure.Row;
import dev.muster.bench.measure.Suite;
import dev.muster.bench.nacos.SdkClients;
import dev.muster.bench.report.Docs;
import dev.muster.bench.report.Results;
import dev.muster.bench.report.Table;
import dev.muster.bench.servers.Launcher;
import dev.muster.bench.servers.Shell;
import dev.muster.bench.servers.Side;
import java.io.IOException;
import java.io.PrintStream;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.logging.LogManager;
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
        usageHelpWidth = 110)
public final class Bench implements Callable<Integer> {
    private static final String ALL = "all";

    private final Path root = Path.of(System.getProperty("bench.root", "."));
    private final long startNanos = System.nanoTime();

    enum Only {
        PEER,
        MUSTER
    }

    @Parameters(
            arity = "0..1",
            paramLabel = "NACOS_FOLDER",
            description = "An unpacked Nacos distribution, for the rows beside it. It is only read.")
    Path nacosFolder = Path.of("nacos");

    @Option(
            names = "--rows",
            split = ",",
            paramLabel = "NAME",
            description = "Rows or suites, as listed below. By default `all`, which takes over an hour.")
    List<String> names = List.of(ALL);

    @Option(
            names = "--write",
            description = "After each row, merge it into bench/results.tsv and redraw docs/performance.md and .svg.")
    boolean write;

    @Option(names = "--resume", description = "Leave out the rows whose figures are all in bench/results.tsv.")
    boolean resume;

    @Option(names = "--render", description = "Only redraw the docs from bench/results.tsv.")
    boolean render;

    @Option(names = "--only", paramLabel = "peer|muster", description = "Run one side.")
    @Nullable
    Only only;

    @Option(names = "--no-variants", description = "Leave out Nacos with no delays, Muster on ZAB and the like.")
    boolean noVariants;

    @Option(names = "--rounds", paramLabel = "N", description = "By default 3, or 1 for a row that takes minutes.")
    @Nullable
    Integer rounds;

    @Option(names = "--warm", paramLabel = "SECONDS", description = "The cap on a warm-up. Each row has its own.")
    @Nullable
    Integer warmCapSeconds;

    @Option(names = "--seconds", paramLabel = "SECONDS", description = "A round's measuring time. So has each row.")
    @Nullable
    Integer measureSeconds;

    @Option(names = "--scale-percent", paramLabel = "N", description = "Resizes `scale`, `crowds` and `mixed`.")
    int scalePercent = 100;

    @Option(names = "--muster", paramLabel = "FOLDER", description = "An unpacked package, in place of the build's.")
    Path musterFolder = Path.of(System.getProperty("bench.package", "."));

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
        checkOptions();
        List<Suite> suites = suites();
        var docs = new Docs(root, suites);
        // A damaged page shows now, and not after the first row.
        if (write || render) docs.render();
        if (render) return 0;
        Results known = resume ? docs.results() : new Results();
        checkMachine(suites, known);

        Path work = Files.createTempDirectory(root.resolve("bench/target"), "run-");
        SdkClients.configure(work.resolve("sdk"));
        System.out.printf(
                "%d cores, Java %s. `*` marks a server that was still warming.%n",
                Runtime.getRuntime().availableProcessors(), System.getProperty("java.version"));
        var runner = new Runner(work);
        var taken = new Results();
        for (Suite suite : suites) {
            List<Row> rows = chosen(suite, known);
            try {
                for (Row row : rows) taken.merge(run(runner, suite, row, docs));
            } finally {
                runner.stopServers();
            }
            if (!rows.isEmpty()) System.out.printf("%n## %s%n%n%s", suite.title(), Table.of(suite, taken));
        }
        if (keep || taken.anyFailures()) System.err.println("Homes and logs are in " + work);
        else Shell.run("rm", "-rf", work.toString());
        return taken.anyFailures() ? 1 : 0;
    }

    private Results run(Runner runner, Suite suite, Row row, Docs docs) throws IOException {
        long start = System.nanoTime();
        Results results = runner.run(
                row, suite.nodes(), sides(suite, row), row.effort().with(rounds, warmCapSeconds, measureSeconds));
        long end = System.nanoTime();
        System.err.printf(
                "%s took %.0f s; %.1f minutes so far%n", row.id(), (end - start) / 1e9, (end - startNanos) / 60e9);
        if (write) {
            docs.save(results);
            docs.render();
        }
        return results;
    }

    private List<Suite> suites() {
        return Suites.all(nacosFolder.toAbsolutePath(), musterFolder.toAbsolutePath(), scalePercent);
    }

    private List<Row> chosen(Suite suite, Results known) {
        return suite.rows().stream()
                .filter(row -> names.stream().anyMatch(name -> selects(name, suite, row)))
                // This also leaves out a row that none of the chosen sides runs.
                .filter(row -> !known.covers(row, sides(suite, row)))
                .toList();
    }

    private static boolean selects(String name, Suite suite, Row row) {
        return List.of(ALL, suite.name(), row.id()).contains(name);
    }

    private List<Side> sides(Suite suite, Row row) {
        long each = noVariants ? 1 : Long.MAX_VALUE;
        List<Side> sides = new ArrayList<>();
        if (only != Only.MUSTER) suite.peers(row).stream().limit(each).forEach(sides::add);
        if (only != Only.PEER) suite.musters(row).stream().limit(each).forEach(sides::add);
        return sides;
    }

    private void checkOptions() {
        require(
                Stream.of(rounds, warmCapSeconds, measureSeconds, scalePercent)
                        .filter(Objects::nonNull)
                        .allMatch(value -> value > 0),
                "--rounds, --seconds, --warm and --scale-percent must be at least 1.");
        require(scalePercent == 100 || !(write || render), "The docs show full sizes: leave out --scale-percent.");
        for (String name : names) {
            require(
                    suites().stream()
                            .anyMatch(suite -> suite.rows().stream().anyMatch(row -> selects(name, suite, row))),
                    "No row or suite is called " + name + "; --help lists them.");
        }
    }

    private void checkMachine(List<Suite> suites, Results known) throws IOException {
        require(
                NetworkInterface.networkInterfaces()
                        .allMatch(each -> each.getName().equals("lo")),
                "Start the benchmark with bench/run, which gives it a network of its own.");
        require(
                only == Only.PEER || Files.exists(Launcher.in(musterFolder)),
                musterFolder + " is no Muster package: it lacks bin/muster.");
        for (Suite suite : suites) {
            for (Row row : chosen(suite, known)) {
                for (Side side : sides(suite, row)) side.checkPresent();
            }
        }
    }

    private static void require(boolean condition, String problem) {
        if (!condition) throw new IllegalArgumentException(problem);
    }

    private String catalogue() {
        return suites().stream()
                .map(suite -> "  " + suite.name() + ": "
                        + suite.rows().stream().map(Row::id).collect(joining(", ")))
                .collect(joining("\n", "\nSuites and their rows:\n", ""));
    }
}
