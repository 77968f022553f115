package dev.muster.server.cli;

import static java.util.Objects.requireNonNull;

import dev.muster.server.admin.DatabaseReport;
import dev.muster.server.migrate.LocalStore;
import dev.muster.server.migrate.Migration;
import dev.muster.server.migrate.Store;
import dev.muster.server.settings.DatabaseSettings;
import dev.muster.server.settings.SettingException;
import dev.muster.server.settings.Settings;
import dev.muster.sql.DatabaseOptions;
import dev.muster.sql.SqlStores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code muster config migrate}. This process talks to the database, so the node need not reach it. */
@Command(
        name = "migrate",
        description = {
            "Copy configs, gray variants, history, namespaces, capacities and accounts between the embedded store of a running"
                    + " node or cluster and a database, and then compare the two. It is safe to repeat.",
            "FILE has the database's settings as application.properties does; the environment's count too."
        })
final class MigrateCommand implements Callable<Integer> {
    static final class Direction {
        @Option(names = "--to-database", paramLabel = "FILE", description = "From the node into the database.")
        @Nullable
        Path to;

        @Option(names = "--from-database", paramLabel = "FILE", description = "From the database into the node.")
        @Nullable
        Path from;
    }

    @Mixin
    Target target = new Target();

    @ArgGroup(multiplicity = "1")
    Direction direction = new Direction();

    @Option(
            names = "--replace",
            description = "Overwrite what differs in the target, and remove what only the target has, but for history.")
    boolean replace;

    @Option(names = "--compare", description = "Write nothing; exit with 1 if the two differ.")
    boolean compare;

    @Override
    public Integer call() throws IOException {
        boolean toDatabase = direction.to != null;
        DatabaseOptions options = database(requireNonNull(toDatabase ? direction.to : direction.from));
        AdminClient client = target.client();
        DatabaseReport used = client.status(target.node()).database();
        if (used != null) {
            throw new IOException(target.node() + " keeps its configs in the database " + used.location()
                    + "; a migration needs a node that was started without database settings");
        }
        try (SqlStores opened = SqlStores.openAlone(options, toDatabase && !compare)) {
            Store database = new LocalStore(opened.configs(), opened.accounts());
            Store node = new RemoteStore(client, target.node());
            Migration migration =
                    new Migration(toDatabase ? node : database, toDatabase ? database : node, System.out::println);
            if (compare) migration.compare();
            else migration.run(replace);
        }
        return 0;
    }

    /** Other users of a machine can read a command line, so the password is never taken from it. */
    private DatabaseOptions database(Path file) throws IOException {
        if (target.options.flags.keySet().stream().anyMatch(key -> key.startsWith("db.")))
            throw new SettingException("put the database's settings in " + file + " or the environment, not in --set");
        if (!Files.exists(file)) throw new IOException("there is no file " + file);
        DatabaseOptions options = DatabaseSettings.from(Settings.load(file, System.getenv(), Map.of()))
                .options();
        if (options == null)
            throw new SettingException(
                    file + " names no database; it needs spring.sql.init.platform, db.url.0, db.user and db.password");
        return options;
    }
}
