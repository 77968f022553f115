package dev.muster.server.cli;

import dev.muster.server.Printable;
import dev.muster.server.importer.Importer;
import dev.muster.server.importer.Tally;
import dev.muster.server.remote.NacosClient;
import dev.muster.server.remote.NacosClient.Credentials;
import dev.muster.server.settings.SettingException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code muster import}. */
@Command(
        name = "import",
        description = "Copy the data of another server into Muster.",
        subcommands = {ImportEtcdCommand.class, ImportZooKeeperCommand.class})
public final class ImportCommand {
    private static final String PASSWORD_VARIABLE = "NACOS_PASSWORD";

    @Command(
            description = "Copy namespaces, configs, persistent instances and service settings from a running Nacos 2"
                    + " or 3. It only reads there, deletes nothing here, and can be run again."
                    + " Exits with 1 if anything differs afterwards.")
    int nacos(
            @Mixin Login login,
            @Mixin Output output,
            @Option(
                            names = "--from-user",
                            paramLabel = "NAME",
                            description = "Who logs in to Nacos, with the password in " + PASSWORD_VARIABLE
                                    + " or from a prompt. Default: nacos if that is set, and otherwise no login.")
                    @Nullable
                    String user,
            @Option(
                            names = {"-n", "--namespace"},
                            paramLabel = "ID",
                            description = "Only this namespace; may be repeated. Default: all that Nacos lists.")
                    @Nullable
                    List<String> namespaces,
            @Option(names = "--overwrite", description = "Replace what Muster has with other values.")
                    boolean overwrite,
            @Option(names = "--dry-run", description = "Compare and report, but write nothing.") boolean dryRun,
            @Parameters(paramLabel = "URL", description = "Nacos's main port, such as http://10.0.0.1:8848/nacos.")
                    String url)
            throws IOException, InterruptedException {
        NacosClient source = new NacosClient(NodeHttp.newClient().build(), base(url), credentials(user));
        Tally tally = new Importer(
                        source, login.client(), overwrite, dryRun, line -> System.err.println(Printable.line(line)))
                .copy(namespaces == null ? List.of() : namespaces);
        output.print(tally.toJson(), () -> describe(tally, dryRun));
        return tally.isWhole() ? 0 : 1;
    }

    /** Takes what people paste: with no scheme, with no context path, or with the console's page. */
    static URI base(String text) {
        String url = text.strip().replaceFirst("[?#].*", "").replaceFirst("/index\\.html$", "");
        if (text.contains("@"))
            throw new SettingException("the URL must hold no login; use --from-user and " + PASSWORD_VARIABLE);
        try {
            URI given = new URI(url.contains("://") ? url : "http://" + url);
            if (given.getHost() == null || !given.getScheme().matches("(?i)https?"))
                throw new URISyntaxException(url, "it needs http or https, and a host");
            String path = given.getPath().length() <= 1 ? "/nacos" : given.getPath();
            int port = given.getPort() < 0 && !url.contains("://") ? 8848 : given.getPort();
            return new URI(given.getScheme(), null, given.getHost(), port, path.replaceFirst("/+$", ""), null, null);
        } catch (URISyntaxException e) {
            throw new SettingException("'" + text + "' is not the URL of a Nacos: " + e.getReason());
        }
    }

    private static @Nullable Credentials credentials(@Nullable String user) {
        if (user == null)
            return Login.variable(PASSWORD_VARIABLE)
                    .map(password -> new Credentials("nacos", password))
                    .orElse(null);
        return new Credentials(
                user,
                Login.variable(PASSWORD_VARIABLE).orElseGet(() -> Login.prompt(user + " at Nacos", PASSWORD_VARIABLE)));
    }

    private static List<String> describe(Tally tally, boolean dryRun) {
        List<String> lines = new ArrayList<>(tally.remarks());
        lines.addAll(Output.table("KIND NEW REPLACED SAME DIFFERENT REFUSED", List.of(Tally.Kind.values()), kind -> {
            List<Object> row = new ArrayList<>(List.of(kind.plural()));
            for (Tally.Result result : Tally.Result.values()) row.add(tally.count(kind, result));
            return row;
        }));
        if (dryRun) lines.add("This was a dry run: nothing was written.");
        lines.add("Not copied: users, roles, config history, gray releases, and ephemeral instances.");
        return lines;
    }
}
