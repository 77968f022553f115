package dev.muster.consensus.store;

import dev.muster.consensus.proto.Members;
import dev.muster.consensus.proto.NodeState;
import dev.muster.consensus.proto.SnapshotHeader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The folder of one node's log: its state file, its latest snapshot and the entries since. Any thread. */
public final class Storage implements Closeable {
    private static final String STATE = "state";
    private static final String SNAPSHOT = "snapshot";

    private final Path folder;
    private final Disk disk;
    private final StateFile state;
    private final WriteAheadLog log;
    private volatile SnapshotHeader snapshot = SnapshotHeader.getDefaultInstance();
    private volatile long snapshotBytes;

    /** An empty or absent folder is set up with {@code initial}; any other is only read. */
    public static Storage open(Path folder, NodeState initial, int segmentBytes, Disk disk) throws IOException {
        disk.createFolder(folder);
        Path stateFile = folder.resolve(STATE);
        if (!Files.exists(stateFile)) {
            try (Stream<Path> files = Files.list(folder)) {
                if (files.anyMatch(file -> Segment.isSegment(file) || file.endsWith(SNAPSHOT))) {
                    throw StorageException.damaged(folder, stateFile + " is missing");
                }
            }
            StateFile.create(stateFile, initial, disk);
        }
        StateFile state = new StateFile(stateFile, disk);
        try {
            return new Storage(folder, state, segmentBytes, disk);
        } catch (IOException e) {
            state.close();
            throw e;
        }
    }

    private Storage(Path folder, StateFile state, int segmentBytes, Disk disk) throws IOException {
        this.folder = folder;
        this.disk = disk;
        this.state = state;
        readSnapshotHeader();
        log = new WriteAheadLog(folder, segmentBytes, state, disk);
        if (log.firstIndex() > snapshot.getIndex() + 1) {
            log.close();
            throw StorageException.damaged(
                    folder,
                    "entries " + (snapshot.getIndex() + 1) + " to " + (log.firstIndex() - 1) + " are in no file; "
                            + snapshotFile() + " or the oldest wal file is missing");
        }
    }

    private void readSnapshotHeader() throws IOException {
        if (!Files.exists(snapshotFile())) return;
        try (SnapshotInput in = SnapshotInput.open(snapshotFile())) {
            snapshot = in.header();
        }
        snapshotBytes = Files.size(snapshotFile());
    }

    public Path folder() {
        return folder;
    }

    public StateFile state() {
        return state;
    }

    public WriteAheadLog log() {
        return log;
    }

    public Path snapshotFile() {
        return folder.resolve(SNAPSHOT);
    }

    /** Its index is 0 if there is no snapshot. */
    public SnapshotHeader snapshot() {
        return snapshot;
    }

    public long snapshotBytes() {
        return snapshotBytes;
    }

    /** The last point that is known to be committed and that the files reach. */
    public SnapshotHeader committed() throws IOException {
        long index = log.commitIndex();
        if (index <= snapshot.getIndex()) return snapshot;
        return SnapshotHeader.newBuilder()
                .setIndex(index)
                .setTerm(log.term(index))
                .setMembers(membersAt(index))
                .build();
    }

    /** The members in force at an index that is not before the snapshot. Empty on a node that has yet to join. */
    public Members membersAt(long index) throws IOException {
        SnapshotHeader base = snapshot;
        long latest = 0;
        for (long candidate : log.membersIndexes()) {
            if (candidate > base.getIndex() && candidate <= index) latest = candidate;
        }
        Entry entry = log.read(latest);
        return entry == null ? base.getMembers() : Members.parseFrom(entry.data());
    }

    /** Finishes what a crash or a failure interrupted. Comes before an engine starts, while nothing else writes. */
    public synchronized void prepareToWrite() throws IOException {
        Files.deleteIfExists(folder.resolve(SNAPSHOT + Disk.TEMPORARY_SUFFIX));
        disk.syncFolder(folder);
        log.eraseDebris();
        long covered = snapshot.getIndex();
        if (log.firstIndex() <= covered && log.term(covered) != snapshot.getTerm()) log.restartAt(covered + 1);
    }

    /** Blocks. The old snapshot stays until the new one is durable. */
    public void saveSnapshot(SnapshotHeader header, Map<Integer, SnapshotOutput.Section> sections) throws IOException {
        replaceSnapshot(out -> SnapshotOutput.write(out, header, sections));
    }

    private synchronized void replaceSnapshot(Disk.Content content) throws IOException {
        try {
            disk.replace(snapshotFile(), content);
        } finally {
            readSnapshotHeader();
        }
    }

    @Override
    public void close() throws IOException {
        try (state) {
            log.close();
        }
    }
}
