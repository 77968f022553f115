package dev.muster.acceptance.harness;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.zip.CRC32;

/**
 * Unpacks the server's tarball. The tests launch it hundreds of times, so most share one copy whose {@code jvm.options}
 * are tuned for short lives: the quick compiler alone, the serial collector, and an archive of the classes that nodes and
 * commands load. That cuts a launch's CPU time to a third.
 */
final class Distribution {
    private static final List<String> SHORT_LIVED = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    private Distribution() {}

    static void unpack(Sandbox sandbox, Path folder) throws IOException {
        Files.createDirectories(folder);
        sandbox.execute("tar", "xzf", tarball().toString(), "--strip-components=1", "-C", folder.toString());
    }

    /** Outside the sandboxes, because Java 17 does not use the archive for jars with a space in their path. */
    static Path shared() {
        return tarball().resolveSibling("acceptance");
    }

    /** Makes the shared copy, unless this tarball and JVM have one. The sandbox must launch from {@link #shared}. */
    static synchronized void prepareShared(Sandbox sandbox) throws IOException {
        var checksum = new CRC32();
        checksum.update(Files.readAllBytes(tarball()));
        Path done = shared().resolve("made-for-" + checksum.getValue() + "-" + Runtime.version());
        try (var others = FileChannel.open(shared().resolveSibling("acceptance.lock"), CREATE, WRITE)) {
            others.lock();
            if (Files.exists(done)) {
                return;
            }
            if (Files.exists(shared())) {
                Sandbox.delete(shared());
            }
            unpack(sandbox, shared());
            tune(sandbox);
            Files.createFile(done);
        }
    }

    private static void tune(Sandbox sandbox) throws IOException {
        Path options = shared().resolve("lib/jvm.options");
        List<String> shipped = Files.readAllLines(options);
        Path lists = sandbox.folder("classes");
        writeOptions(options, shipped, "-XX:DumpLoadedClassList=" + lists.resolve("%p"));
        exercise(sandbox);

        // Java 25 complains of an archive that was made with other options than it is used with.
        writeOptions(options, shipped, "-XX:SharedArchiveFile=" + shared().resolve("lib/classes.jsa"));
        sandbox.execute(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + options,
                "-Xshare:dump",
                "-XX:SharedClassListFile=" + merge(lists),
                "-cp",
                shared().resolve("lib/muster.jar").toString());
    }

    private static void writeOptions(Path file, List<String> shipped, String more) throws IOException {
        var all = new ArrayList<>(shipped);
        all.addAll(SHORT_LIVED);
        all.add('"' + more + '"');
        Files.write(file, all);
    }

    /** A class that this does not load is merely loaded from its jar later. */
    private static void exercise(Sandbox sandbox) throws IOException {
        try (Node first = sandbox.node();
                Node second = sandbox.node()) {
            List<Node> nodes = List.of(first, second);
            for (Node node : nodes) {
                node.set("muster.mode", "cluster")
                        .set("nacos.member.list", Cluster.addresses(nodes))
                        .set(Cluster.SECRET_KEY, "classes")
                        .set(Cluster.SECRET_VALUE, "the secret of these two nodes")
                        .set("muster.etcd.port", sandbox.freePort())
                        .set("muster.zookeeper.port", sandbox.freePort())
                        .launch();
            }
            nodes.forEach(Node::awaitReady);
            Await.eventually(() -> {
                first.api().publish("config", "text");
                first.api().register("service", 8001);
                second.api().hosts("service");
                second.token();
            });
            first.command("doctor", first.address());
            second.stop();
            first.stop();
        }
    }

    /** Each process numbers its classes by itself, and only classes of a loader of their own need the numbers. */
    private static Path merge(Path lists) throws IOException {
        Set<String> lines = new LinkedHashSet<>();
        try (var files = Files.list(lists)) {
            for (Path list : files.toList()) {
                Files.readAllLines(list).stream()
                        .filter(line -> !line.contains(" source: "))
                        .forEach(line -> lines.add(line.replaceFirst(" id: \\d+$", "")));
            }
        }
        return Files.write(lists.resolve("all"), lines);
    }

    private static Path tarball() {
        return Path.of(Objects.requireNonNull(System.getProperty("muster.tarball"), "muster.tarball is not set"))
                .normalize();
    }
}
