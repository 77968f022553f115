package dev.muster.sql.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The database servers that tests can start, and the commands that do so. */
public enum Engine {
    /** Debian's mariadb-server, or the MariaDB or MySQL server that {@code -Dmuster.test.mysqld=FILE} names. */
    MARIADB("mysql", "mysql", "TERM") {
        @Override
        Path program() {
            return Path.of(System.getProperty("muster.test.mysqld", "/usr/sbin/mariadbd"));
        }

        @Override
        List<String> initialise(Path folder) throws IOException {
            Files.writeString(folder.resolve("init.sql"), """
                    CREATE USER IF NOT EXISTS '%1$s'@'127.0.0.1' IDENTIFIED BY '%2$s';
                    GRANT ALL ON *.* TO '%1$s'@'127.0.0.1' WITH GRANT OPTION;
                    """.formatted(DatabaseServer.USER, DatabaseServer.PASSWORD));
            Path installer = program().getParent().resolveSibling("bin/mariadb-install-db");
            return Files.isExecutable(installer)
                    ? with(installer, folder, "--skip-test-db")
                    : with(program(), folder, "--initialize-insecure");
        }

        @Override
        List<String> serve(Path folder, int port) {
            return with(
                    program(),
                    folder,
                    "--bind-address=127.0.0.1",
                    "--port=" + port,
                    "--socket=" + folder.resolve("socket"),
                    "--init-file=" + folder.resolve("init.sql"),
                    "--skip-name-resolve",
                    "--loose-mysqlx=OFF");
        }

        private static List<String> with(Path program, Path folder, String... options) {
            List<String> command = new ArrayList<>(List.of(
                    program.toString(),
                    "--no-defaults",
                    "--user=" + System.getProperty("user.name"),
                    "--datadir=" + folder.resolve("data"),
                    // A server that starts deletes the temporary tables that it finds.
                    "--tmpdir=" + folder));
            command.addAll(List.of(options));
            return command;
        }
    },

    /** The newest of Debian's postgresql packages. */
    POSTGRESQL("postgresql", "postgres", "INT") {
        @Override
        Path program() throws IOException {
            Path versions = Path.of("/usr/lib/postgresql");
            try (Stream<Path> installed = Files.isDirectory(versions) ? Files.list(versions) : Stream.empty()) {
                return installed.max(Comparator.naturalOrder()).orElse(versions).resolve("bin/postgres");
            }
        }

        @Override
        List<String> initialise(Path folder) throws IOException {
            return unprivileged(
                    program().resolveSibling("initdb").toString(),
                    "--pgdata=" + folder.resolve("data"),
                    "--username=" + DatabaseServer.USER,
                    "--pwfile=" + Files.writeString(folder.resolve("password"), DatabaseServer.PASSWORD),
                    "--auth=scram-sha-256",
                    "--encoding=UTF8",
                    "--no-locale",
                    "--no-sync");
        }

        @Override
        List<String> serve(Path folder, int port) throws IOException {
            return unprivileged(
                    program().toString(),
                    "-D",
                    folder.resolve("data").toString(),
                    "--listen_addresses=127.0.0.1",
                    "--port=" + port,
                    "--unix_socket_directories=");
        }

        /** PostgreSQL does not run as root, so root shows itself to it as nobody. */
        private static List<String> unprivileged(String... command) {
            List<String> all = new ArrayList<>();
            if (System.getProperty("user.name").equals("root")) all.addAll(List.of("unshare", "--map-user=nobody"));
            all.addAll(List.of(command));
            return all;
        }
    };

    final String ownDatabase;
    final String stopSignal;
    private final String platform;

    Engine(String platform, String ownDatabase, String stopSignal) {
        this.platform = platform;
        this.ownDatabase = ownDatabase;
        this.stopSignal = stopSignal;
    }

    /** The value of {@code spring.sql.init.platform}, which is also the scheme in a URL. */
    public String platform() {
        return platform;
    }

    abstract Path program() throws IOException;

    abstract List<String> initialise(Path folder) throws IOException;

    abstract List<String> serve(Path folder, int port) throws IOException;
}
