package dev.muster.sql.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/** A database server of a test's own, on loopback, whose port and data outlast a stop. One thread controls it. */
public final class DatabaseServer implements AutoCloseable {
    /** May do everything. */
    public static final String USER = "muster";

    public static final String PASSWORD = "only-for-tests";

    private final Engine engine;
    private final Path folder = Files.createTempDirectory("muster-database");
    private final ServerSocket lease = lease();
    private final AtomicInteger databases = new AtomicInteger();
    private final Thread reaper = new Thread(this::kill);
    private volatile Process process;

    private DatabaseServer(Engine engine) throws IOException {
        this.engine = engine;
        Runtime.getRuntime().addShutdownHook(reaper);
    }

    /** Returns once it takes connections. Skips the test if the engine is not installed, or fails it under CI=true. */
    public static DatabaseServer start(Engine engine) throws IOException {
        if (!Files.isExecutable(engine.program())) {
            String reason = engine.program() + " is not installed";
            if (Boolean.parseBoolean(System.getenv("CI"))) Assertions.fail(reason);
            Assumptions.abort(reason);
        }
        DatabaseServer server = new DatabaseServer(engine);
        try {
            server.run(engine.initialise(server.folder));
            server.restart();
            return server;
        } catch (IOException | RuntimeException e) {
            server.close();
            throw e;
        }
    }

    public Engine engine() {
        return engine;
    }

    public int port() {
        return lease.getLocalPort() - 1;
    }

    public ProcessHandle process() {
        return process.toHandle();
    }

    /** Returns the name of a new, empty database. */
    public String createDatabase() throws SQLException {
        String name = "nacos" + databases.incrementAndGet();
        execute(engine.ownDatabase, "CREATE DATABASE " + name);
        return name;
    }

    /** As an operator writes it in {@code db.url.0}. */
    public String url(String database) {
        return url(database, port());
    }

    /** The same through another port, such as a proxy's. */
    public String url(String database, int port) {
        return "jdbc:" + engine.platform() + "://127.0.0.1:" + port + "/" + database
                + (engine == Engine.MARIADB ? "?characterEncoding=utf8&useSSL=false&allowPublicKeyRetrieval=true" : "");
    }

    public Connection connect(String database) throws SQLException {
        return connect(database, "");
    }

    private Connection connect(String database, String more) throws SQLException {
        return DriverManager.getConnection(
                url(database).replace("jdbc:mysql:", "jdbc:mariadb:") + more, USER, PASSWORD);
    }

    public void execute(String database, String... statements) throws SQLException {
        try (Connection connection = connect(database);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) statement.execute(sql);
        }
    }

    /** Runs a file of statements. */
    public void executeScript(String database, Path file) throws IOException, SQLException {
        try (Connection connection = connect(database, engine == Engine.MARIADB ? "&allowMultiQueries=true" : "");
                Statement statement = connection.createStatement()) {
            statement.execute(Files.readString(file));
        }
    }

    /** Each row is its columns joined by {@code |}. */
    public List<String> query(String database, String sql) throws SQLException {
        try (Connection connection = connect(database);
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                List<String> columns = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) columns.add(result.getString(i));
                rows.add(String.join("|", columns));
            }
            return rows;
        }
    }

    /** Shuts it down in good order. */
    public void stop() throws IOException {
        if (process == null || !process.isAlive()) return;
        resume();
        signal(engine.stopSignal, Stream.of(process()));
        process.onExit().join();
    }

    /** Ends it as a crash would. */
    public void kill() {
        if (process == null) return;
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        children.forEach(ProcessHandle::destroyForcibly);
    }

    /** Stops it if it runs, and returns once it takes connections again. */
    public void restart() throws IOException {
        stop();
        process = launch(engine.serve(folder, port()));
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(50))
                .ignoreExceptionsInstanceOf(SQLException.class)
                .until(() -> {
                    if (!process.isAlive()) throw new IllegalStateException(engine + " ended: " + output());
                    return !query(engine.ownDatabase, "SELECT 1").isEmpty();
                });
    }

    /** Its connections stay open and new ones are accepted, but nothing is answered. */
    public void freeze() throws IOException {
        signal("STOP", Stream.of(process()));
        signal("STOP", process.descendants());
    }

    public void resume() throws IOException {
        signal("CONT", Stream.concat(process.descendants(), Stream.of(process())));
    }

    @Override
    public void close() throws IOException {
        kill();
        Runtime.getRuntime().removeShutdownHook(reaper);
        lease.close();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.deleteIfExists(file);
        }
    }

    /** A child may have ended meanwhile, so the exit status says nothing. */
    private void signal(String name, Stream<ProcessHandle> targets) throws IOException {
        List<String> command = new ArrayList<>(List.of("sh", "-c", "kill -" + name + " \"$@\"", "kill"));
        targets.forEach(target -> command.add(Long.toString(target.pid())));
        launch(command).onExit().join();
    }

    private void run(List<String> command) throws IOException {
        if (launch(command).onExit().join().exitValue() != 0) throw new IOException(command + " failed: " + output());
    }

    private Process launch(List<String> command) throws IOException {
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(folder.resolve("output").toFile()))
                .start();
    }

    private String output() throws IOException {
        return Files.readString(folder.resolve("output"));
    }

    /** Holding the port above the server's keeps other tests off it. Both lie below those of outgoing connections. */
    private static ServerSocket lease() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        for (int attempt = 1; ; attempt++) {
            int port = 10_000 + 2 * ThreadLocalRandom.current().nextInt(1000);
            try (ServerSocket free = new ServerSocket(port, 1, loopback)) {
                return new ServerSocket(free.getLocalPort() + 1, 1, loopback);
            } catch (BindException taken) {
                if (attempt == 100) throw taken;
            }
        }
    }
}
