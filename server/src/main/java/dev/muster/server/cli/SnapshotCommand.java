package dev.muster.server.cli;

import dev.muster.access.PrivateFile;
import dev.muster.consensus.Backup;
import dev.muster.server.node.DataFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code muster snapshot}. */
@Command(name = "snapshot", description = "Back up and restore everything that is on the log.")
public final class SnapshotCommand {
    @Command(description = "Take a snapshot from a running node. FILE is replaced only by a whole, checked snapshot.")
    void save(@Mixin Target target, @Parameters(paramLabel = "FILE") Path file) throws IOException {
        Backup.Summary summary =
                PrivateFile.save(file, () -> target.client().manage(target.node(), "snapshot"), Backup::inspect);
        System.out.println("Saved " + describe(file, summary));
    }

    @Command(description = "Check a snapshot's checksums and say what it holds.")
    void inspect(@Parameters(paramLabel = "FILE") Path file) throws IOException {
        System.out.println("The checksums are right in " + describe(file, Backup.inspect(file)));
    }

    @Command(
            description =
                    "Fill an empty data folder from a snapshot. Its node can run alone, or found a new cluster with empty nodes.")
    void restore(@Mixin HomeOptions options, @Parameters(paramLabel = "FILE") Path file) throws IOException {
        Path data = options.home().data();
        try (DataFolder folder = DataFolder.lock(data)) {
            System.out.println("Restored into " + data + " from " + describe(file, Backup.restore(file, folder.log())));
        }
        System.out.println("Start this node standalone, or in cluster mode with nodes whose data folders are empty.");
    }

    private static String describe(Path file, Backup.Summary summary) throws IOException {
        String text = "%s: %d bytes, the state after %d writes".formatted(file, Files.size(file), summary.commands());
        if (summary.commands() > 0) text += ", the last at " + Instant.ofEpochMilli(summary.lastWriteMs());
        return summary.current()
                ? text
                : text + "\nIts node could not reach a majority, so it may lack the latest writes.";
    }
}
