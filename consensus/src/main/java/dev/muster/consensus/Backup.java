package dev.muster.consensus;

import static java.util.Objects.requireNonNull;

import dev.muster.consensus.core.Applier;
import dev.muster.consensus.core.Replica;
import dev.muster.consensus.group.AddressBook;
import dev.muster.consensus.proto.Members;
import dev.muster.consensus.proto.Progress;
import dev.muster.consensus.proto.SnapshotHeader;
import dev.muster.consensus.store.Disk;
import dev.muster.consensus.store.SnapshotInput;
import dev.muster.consensus.store.SnapshotOutput;
import dev.muster.consensus.store.Storage;
import dev.muster.consensus.store.StorageException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/** Reads what {@link LogNode#saveBackup} wrote. Needs no running node. Every method blocks. */
public final class Backup {
    /** Any position will do for a new log's start. */
    private static final int RESTORED_INDEX = 1;

    private Backup() {}

    /**
     * What a backup holds.
     *
     * @param commands how many commands its state reflects
     * @param lastWriteMs the time of the last of them
     * @param current whether it surely holds every write that was acknowledged before it was begun
     */
    public record Summary(long commands, long lastWriteMs, boolean current) {}

    static Summary write(OutputStream out, Replica.Capture capture, boolean current) throws IOException {
        SnapshotOutput.write(
                out, SnapshotHeader.newBuilder().setCurrentBackup(current).build(), capture.sections());
        out.flush();
        return new Summary(capture.progress().getCommands(), capture.progress().getTimeMs(), current);
    }

    /** Checks every checksum of the file. */
    public static Summary inspect(Path file) throws IOException {
        Progress.Builder progress = Progress.newBuilder();
        try (SnapshotInput in = SnapshotInput.open(file)) {
            in.readSections((id, section) -> {
                if (id == Applier.PROGRESS_SECTION) progress.mergeFrom(section);
            });
            return new Summary(
                    progress.getCommands(), progress.getTimeMs(), in.header().getCurrentBackup());
        } catch (StorageException e) {
            throw new IOException(e.problem(), e);
        } catch (IOException e) {
            throw new IOException("cannot read " + file + " (" + StorageException.describe(e) + ")", e);
        }
    }

    /**
     * Makes an empty or absent folder the log of a new node that holds the backup's state and belongs to no cluster. It
     * runs alone, or founds a new cluster that empty nodes join. After a failure the folder is as it was.
     */
    public static Summary restore(Path file, Path dir) throws IOException {
        Summary summary = inspect(file);
        if (Files.exists(dir) && !filesIn(dir).isEmpty()) {
            throw new IOException(dir + " is not empty. Stop its node and move the folder away first");
        }
        Path draft = dir.toAbsolutePath().resolveSibling(dir.getFileName() + ".restoring");
        Disk disk = new Disk();
        try {
            delete(draft);
            build(file, draft, disk);
            Files.move(draft, dir, StandardCopyOption.ATOMIC_MOVE);
            disk.syncFolder(requireNonNull(draft.getParent()));
        } catch (IOException e) {
            delete(draft);
            throw new IOException("cannot restore into " + dir + " (" + StorageException.describe(e) + ")", e);
        }
        return summary;
    }

    private static void build(Path file, Path folder, Disk disk) throws IOException {
        disk.createFolder(folder);
        try (Storage storage = LogFolder.create(folder, disk);
                SnapshotInput in = SnapshotInput.open(file)) {
            storage.state().update(state -> state.setTerm(1));
            SnapshotHeader header = SnapshotHeader.newBuilder()
                    .setIndex(RESTORED_INDEX)
                    .setTerm(1)
                    .setRestoredMs(System.currentTimeMillis())
                    .setMembers(Members.newBuilder().addVoters(storage.nodeId()))
                    .build();
            storage.copySnapshot(header, in, section -> section != AddressBook.ID);
        }
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    private static void delete(Path draft) throws IOException {
        if (!Files.exists(draft)) return;
        for (Path file : filesIn(draft)) Files.delete(file);
        Files.delete(draft);
    }
}
