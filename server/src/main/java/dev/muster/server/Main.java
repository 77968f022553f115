package dev.muster.server;

import dev.muster.server.admin.Version;
import dev.muster.server.cli.AdminCommand;
import dev.muster.server.cli.ClusterCommand;
import dev.muster.server.cli.ConfigCommand;
import dev.muster.server.cli.DoctorCommand;
import dev.muster.server.cli.EtcdCommand;
import dev.muster.server.cli.ImportCommand;
import dev.muster.server.cli.ServerCommand;
import dev.muster.server.cli.ServiceCommand;
import dev.muster.server.cli.SnapshotCommand;
import dev.muster.server.cli.ZooKeeperCommand;
import dev.muster.server.settings.SettingException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code muster} command. It exits with 2 for a wrong command line, and with 1 for any other failure. */
@Command(
        name = "muster",
        description =
                "Service discovery, configuration and coordination for unchanged Nacos, etcd and ZooKeeper clients.")
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    public static void main(String[] words) {
        String[] args = List.of(words).equals(List.of("--version")) ? new String[] {"version"} : words;
        CommandLine cli = new CommandLine(new Main()).addSubcommand(ServerCommand.class);
        String first = args.length == 0 ? "" : args[0];
        // Reading the other commands' options would delay a node's start.
        if (!first.equals("server")) cli.addSubcommand(EtcdCommand.class).addSubcommand(ZooKeeperCommand.class);
        if (!List.of("server", "etcd", "zookeeper").contains(first)) {
            List.of(
                            ConfigCommand.class,
                            ServiceCommand.class,
                            ImportCommand.class,
                            ClusterCommand.class,
                            DoctorCommand.class,
                            AdminCommand.class,
                            SnapshotCommand.class)
                    .forEach(cli::addSubcommand);
        }
        cli.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((problem, given) -> {
                    CommandLine command = problem.getCommandLine();
                    System.err.printf(
                            "muster: %s (see '%s --help')%n",
                            problem.getMessage(), command.getCommandSpec().qualifiedName());
                    return CommandLine.ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof IOException || failure instanceof SettingException)) throw failure;
                    System.err.println("muster: " + Printable.line(explain(failure)));
                    return CommandLine.ExitCode.SOFTWARE;
                });
        System.exit(cli.execute(args));
    }

    /** The JDK's file exceptions often have only a path for a message; their class is the cause. */
    private static String explain(Exception failure) {
        return failure instanceof FileSystemException file && file.getReason() == null
                ? "cannot use " + file.getFile() + " (" + file.getClass().getSimpleName() + ")"
                : String.valueOf(failure.getMessage());
    }

    @Command(description = "Print the version.")
    void version() {
        System.out.println("Muster " + Version.current());
    }
}
