package dev.muster.consensus.store;

import dev.muster.consensus.proto.Members;
import dev.muster.consensus.proto.NodeState;
import dev.muster.consensus.proto.SnapshotHeader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The folder of one node's log: its state file, its latest snapshot and the entries since. Any thread. */
public final class Storage implements Closeable {
    private static final String STATE = "state";
    private static final String SNAPSHOT = "snapshot";

    private record Parsed(Entry entry, Members members) {}

    private final Path folder;
    private final Disk disk;
    private final StateFile state;
    private final WriteAheadLog log;
    private volatile SnapshotHeader snapshot = SnapshotHeader.getDefaultInstance();
    private volatile long snapshotBytes;
    private volatile @Nullable Parsed lastMembers;

    /** A folder with no log is set up with {@code initial}, or refused if that is null; any other is only read. */
    public static Storage open(Path folder, @Nullable NodeState initial, int segmentBytes, Disk disk)
            throws IOException {
        disk.createFolder(folder);
        Path stateFile = folder.resolve(STATE);
        if (!Files.exists(stateFile)) {
            try (Stream<Path> files = Files.list(folder)) {
                if (initial == null || files.anyMatch(file -> Segment.isSegment(file) || file.endsWith(SNAPSHOT))) {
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

    public String nodeId() {
        return state.get().getNodeId();
    }

    /** The latest that the files name, committed or not. Empty on a node that has yet to join. Never blocks. */
    public Members members() {
        Entry entry = log.lastMembersEntry();
        if (entry == null || entry.index() <= snapshot.getIndex()) return membersBeforeLog();
        Parsed known = lastMembers;
        if (known == null || !known.entry().equals(entry)) {
            known = new Parsed(entry, entry.members());
            lastMembers = known;
        }
        return known.members();
    }

    /** Those of the snapshot, or else the founders if this node is one. */
    public Members membersBeforeLog() {
        SnapshotHeader base = snapshot;
        if (base.getIndex() > 0) return base.getMembers();
        Set<String> founders = new TreeSet<>(state.get().getFoundersMap().keySet());
        return founders.contains(nodeId())
                ? Members.newBuilder().addAllVoters(founders).build()
                : Members.getDefaultInstance();
    }

    /** The term of the last entry, also if only the snapshot holds it; 0 if there has been none. Never blocks. */
    public long lastTerm() {
        long term = log.term(log.lastIndex());
        return term != 0 ? term : snapshot.getTerm();
    }

    public boolean isSoleVoter() {
        Members members = members();
        return members.getOldVotersCount() == 0 && members.getVotersList().equals(List.of(nodeId()));
    }

    public boolean isEmpty() {
        return log.lastIndex() == 0 && snapshot.getIndex() == 0;
    }

    /** Whether it holds more than the record of its own elections. */
    public boolean holdsCommands() {
        return snapshot.getIndex() > 0 || log.membersEntries().size() < log.lastIndex();
    }

    /** Closes the storage and deletes its entries, newest first so that a crash leaves a sound log. */
    public void closeAndErase() throws IOException {
        try (state) {
            log.close();
            state.clearWatermark();
        }
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(Segment::isSegment)
                    .sorted(Comparator.reverseOrder())
                    .toList()) {
                Files.delete(file);
                disk.syncFolder(folder);
            }
        }
    }

    /** Finishes what a crash or a failure interrupted. Comes before an engine starts, while nothing else writes. */
    public synchronized void prepareToWrite() throws IOException {
        Files.deleteIfExists(folder.resolve(SNAPSHOT + Disk.TEMPORARY_SUFFIX));
        disk.syncFolder(folder);
        log.eraseDebris();
        long covered = snapshot.getIndex();
        if (log.firstIndex() <= covered && log.term(covered) != snapshot.getTerm()) log.restartAt(covered + 1);
    }

    /** Blocks. The old snapshot stays until the new one is durable, and for good if it is a later one that was copied meanwhile. */
    public synchronized void saveSnapshot(SnapshotHeader header, Map<Integer, SnapshotOutput.Section> sections)
            throws IOException {
        if (header.getIndex() < snapshot.getIndex()) return;
        replaceSnapshot(out -> SnapshotOutput.write(out, header, sections));
    }

    /** Blocks. Copies another snapshot under a header of the caller's choice, with the sections that it wants. */
    public void copySnapshot(SnapshotHeader header, SnapshotInput source, Predicate<Integer> wanted)
            throws IOException {
        replaceSnapshot(out -> {
            SnapshotOutput output = new SnapshotOutput(out, header);
            source.readSections((id, section) -> {
                if (wanted.test(id)) output.section(id, section::transferTo);
            });
            output.finish();
        });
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
