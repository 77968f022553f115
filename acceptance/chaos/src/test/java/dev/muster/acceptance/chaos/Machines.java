package dev.muster.acceptance.chaos;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Json;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import dev.muster.acceptance.harness.SmallDisk;
import dev.muster.acceptance.history.Fault;
import dev.muster.acceptance.history.Nemesis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Gives each node a small disk and a clock of its own, and causes the faults of those. */
final class Machines {
    private static final int DISK_MB = 128;
    private static final List<Duration> JUMPS =
            Stream.of(-3600, -45, 45, 3600).map(Duration::ofSeconds).toList();

    private final Sandbox sandbox;
    private final Stage stage;
    private final Map<Node, SmallDisk> disks = new HashMap<>();

    Machines(Sandbox sandbox, Stage stage) throws IOException {
        this.sandbox = sandbox;
        this.stage = stage;
        for (Node node : stage.nodes()) equip(node);
    }

    Node equip(Node node) throws IOException {
        var disk = new SmallDisk(sandbox, node.home().resolve("data"), DISK_MB);
        disks.put(node, disk);
        return node.under(disk.wrapper()).setClock(Duration.ZERO);
    }

    List<Fault> faults() {
        return List.of(
                new Fault("CLOCK_JUMP", this::jumpClock),
                new Fault("FULL_DISK", this::fillDisk),
                new Fault("DAMAGED_FOLDER", this::damage),
                new Fault("WIPED_FOLDER", (nemesis, leader, follower) -> {
                    Node victim = nemesis.victim(leader, follower);
                    victim.kill();
                    wipe(victim);
                    nemesis.linger();
                }));
    }

    void wipe(Node node) throws IOException {
        disks.get(node).wipe();
    }

    /** Kills the nodes first, so that the files belong together. */
    void saveData(Evidence evidence) throws IOException {
        for (Node node : stage.nodes()) {
            node.close();
            String archive = evidence.file(node.host() + "-data.tar.gz").toString();
            sandbox.execute(
                    "tar", "czf", archive, "-C", disks.get(node).contents().toString(), ".");
        }
    }

    private void jumpClock(Nemesis nemesis, Node leader, Node follower) throws IOException, InterruptedException {
        Node victim = nemesis.victim(leader, follower);
        Duration jump = nemesis.any(JUMPS);
        nemesis.note("its clock jumps by " + jump.toSeconds() + " s");
        victim.setClock(jump);
        eventually(() -> assertThat(Json.column(victim.status().path("links"), "clockSkewMs"))
                .as("how far the peers' clocks are ahead")
                .anyMatch(skew -> Math.abs(Long.parseLong(skew) + jump.toMillis()) < 10_000));
        nemesis.hold();
        nemesis.cause(nemesis.any(Nemesis.BASIC));
        nemesis.note("the clock jumps back");
        victim.setClock(Duration.ZERO);
    }

    private void fillDisk(Nemesis nemesis, Node leader, Node follower) throws IOException, InterruptedException {
        Node victim = nemesis.victim(leader, follower);
        SmallDisk disk = disks.get(victim);
        awaitRefusal(victim, disk);
        nemesis.note("its disk is full");
        nemesis.holdUntilNoticed();
        awaitRefusal(victim, disk);
        if (nemesis.any(List.of(true, false))) {
            nemesis.note("it restarts on the full disk");
            victim.kill();
            victim.start();
            nemesis.awaitWrites();
        }
        disk.free();
    }

    /** The node has claimed room ahead of its log, and may free more, so filling the disk once is not enough. */
    private static void awaitRefusal(Node victim, SmallDisk disk) {
        eventually(() -> {
            disk.fill();
            assertThat(victim.status().path("obstacle").asText())
                    .as("why %s refuses writes", victim)
                    .contains("No space left");
        });
    }

    /** The node must refuse to start and name the file. Then its folder is emptied, as the manual says. */
    private void damage(Nemesis nemesis, Node leader, Node follower) throws IOException {
        Node victim = nemesis.victim(leader, follower);
        String kind = nemesis.any(List.of("snapshot", "wal-", "state"));
        boolean cutShort = nemesis.any(List.of(true, false));
        Path log = disks.get(victim).contents().resolve("log");
        eventually(() -> assertThat(log.resolve("snapshot")).exists());
        victim.kill();
        Path file;
        try (var files = Files.list(log)) {
            file = files.filter(each -> each.getFileName().toString().matches(kind + "\\d*"))
                    .min(Comparator.naturalOrder())
                    .orElseThrow();
        }
        byte[] bytes = Files.readAllBytes(file);
        // Within the header of a segment's first frame; the state survives damage to all but its own header.
        int offset = kind.equals("snapshot") ? bytes.length / 2 : kind.equals("state") ? 4 : 44;
        bytes[offset] ^= 1;
        Files.write(file, cutShort ? Arrays.copyOf(bytes, offset) : bytes);
        nemesis.note("%s is %s at byte %d".formatted(file.getFileName(), cutShort ? "cut" : "changed", offset));

        assertThat(victim.launch().awaitExit(1)).contains(file.getFileName().toString());

        wipe(victim);
        victim.launch();
    }
}
