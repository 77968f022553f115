package dev.muster.server.cli;

import dev.muster.server.etcdimport.Endpoint;
import dev.muster.server.etcdimport.EtcdImport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code muster import etcd}. */
@Command(
        name = "etcd",
        sortOptions = false,
        description =
                "Copy the keys and leases of a running etcd into an empty store, with their revisions, and compare"
                        + " them. It only reads there. Exits with 1 if the source changed meanwhile.")
final class ImportEtcdCommand implements Callable<Integer> {
    private static final String SOURCE_PASSWORD = "ETCDCTL_PASSWORD";
    private static final String TARGET_PASSWORD = "MUSTER_ETCD_ROOT_PASSWORD";

    @Parameters(paramLabel = "ENDPOINT", description = "One member of the source, such as https://10.0.0.1:2379.")
    String source = "";

    @Option(
            names = "--from-user",
            paramLabel = "NAME",
            description = "Who logs in there, with the password in " + SOURCE_PASSWORD
                    + " or from a prompt. Default: root if that is set, and otherwise no login.")
    @Nullable
    String sourceUser;

    @Option(names = "--from-cacert", paramLabel = "FILE", description = "The authorities to trust there, in PEM.")
    @Nullable
    Path sourceAuthorities;

    @Option(names = "--from-cert", paramLabel = "FILE", description = "The client certificate to show there.")
    @Nullable
    Path sourceCertificate;

    @Option(names = "--from-key", paramLabel = "FILE", description = "Its key.")
    @Nullable
    Path sourceKey;

    @Option(names = "--to", paramLabel = "ENDPOINT", description = "Muster's etcd port. Default: ${DEFAULT-VALUE}.")
    String target = "127.0.0.1:2379";

    @Option(
            names = {"-u", "--user"},
            paramLabel = "NAME",
            description = "Like --from-user, for Muster, with " + TARGET_PASSWORD + ".")
    @Nullable
    String user;

    @Mixin
    TlsFiles tls = new TlsFiles();

    @Mixin
    Output output = new Output();

    @Override
    public Integer call() throws IOException, InterruptedException {
        EtcdImport.Result result = EtcdImport.copy(
                Endpoint.parse(
                        source,
                        new Endpoint.Files(sourceAuthorities, TlsFiles.read("--from-", sourceCertificate, sourceKey)),
                        user(sourceUser, "etcd", SOURCE_PASSWORD)),
                Endpoint.parse(
                        target,
                        new Endpoint.Files(tls.authorities, tls.shown()),
                        user(user, "Muster", TARGET_PASSWORD)),
                System.err::println);
        output.print(
                new TreeMap<>(Map.of(
                        "keys", result.keys(),
                        "leases", result.leases(),
                        "expiredKeys", result.expiredKeys(),
                        "revision", result.revision(),
                        "sourceRevision", result.sourceRevision())),
                () -> describe(result));
        return result.sourceRevision() == result.revision() ? 0 : 1;
    }

    private static Endpoint.@Nullable User user(@Nullable String given, String where, String variable) {
        Optional<String> password = Login.variable(variable);
        if (given == null && password.isEmpty()) return null;
        String name = Objects.requireNonNullElse(given, "root");
        return new Endpoint.User(name, password.orElseGet(() -> Login.prompt(name + " at " + where, variable)));
    }

    private static List<String> describe(EtcdImport.Result result) {
        List<String> lines = new ArrayList<>();
        lines.add("Copied %d keys and %d leases as of revision %d. Read back, the keys are equal."
                .formatted(result.keys(), result.leases(), result.revision()));
        if (result.expiredKeys() > 0)
            lines.add("Left out " + result.expiredKeys() + " keys whose lease ended meanwhile.");
        if (result.sourceRevision() != result.revision()) {
            lines.add(
                    "The source has moved on to revision " + result.sourceRevision() + ", and those changes are not in"
                            + " the copy. To have them, stop its writers and import into an empty store again.");
        }
        lines.add("Not copied: users, roles, and earlier versions of keys.");
        return lines;
    }
}
