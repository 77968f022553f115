package dev.muster.consensus.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.muster.consensus.proto.Members;
import dev.muster.consensus.proto.NodeState;
import dev.muster.consensus.proto.SnapshotHeader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;

/** Each property runs a random history against a list that stands for the log. */
class WriteAheadLogTest {
    private static final int SEGMENT_BYTES = 4096;
    private static final int SECTOR_BYTES = 512;

    private final FaultyDisk disk = new FaultyDisk();
    private final NavigableMap<Long, Entry> model = new TreeMap<>();
    private Path dir;
    private Storage storage;
    private WriteAheadLog log;
    private Random random;
    private long last;
    private long term;

    @BeforeTry
    void create() throws IOException {
        dir = Files.createTempDirectory("wal");
        model.clear();
        last = 0;
        term = 1;
        open();
    }

    @AfterTry
    void delete() throws IOException {
        close();
        Folders.delete(dir);
    }

    private void open() throws IOException {
        close();
        storage = Storage.open(dir, NodeState.newBuilder().setNodeId("n").build(), SEGMENT_BYTES, disk);
        log = storage.log();
    }

    private void close() throws IOException {
        if (storage != null) storage.close();
        storage = null;
    }

    private List<Entry> randomEntries() {
        List<Entry> entries = new ArrayList<>();
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            byte[] data = new byte[random.nextInt(random.nextInt(60) == 0 ? 200_000 : 900)];
            if (random.nextBoolean()) random.nextBytes(data);
            long index = last + 1 + entries.size();
            Members members =
                    Members.newBuilder().addVoters("v".repeat(data.length)).build();
            entries.add(
                    random.nextInt(8) == 0
                            ? new Entry(index, term, Entry.Kind.MEMBERS, members.toByteString())
                            : new Entry(index, term, Entry.Kind.BATCH, ByteString.copyFrom(data)));
        }
        return entries;
    }

    private void append() throws IOException {
        List<Entry> entries = randomEntries();
        if (random.nextBoolean()) log.reserve(random.nextInt(SEGMENT_BYTES));
        log.append(entries);
        for (Entry entry : entries) model.put(++last, entry);
    }

    private void appendMany(long seed) throws IOException {
        random = new Random(seed);
        for (int left = 8 + random.nextInt(10); left > 0; left--) append();
    }

    private void snapshotAt(long index, long indexTerm) throws IOException {
        storage.saveSnapshot(
                SnapshotHeader.newBuilder().setIndex(index).setTerm(indexTerm).build(), Map.of());
        model.headMap(index, true).clear();
    }

    private void assertHoldsModel() throws IOException {
        assertThat(log.lastIndex()).isEqualTo(last);
        assertThat(log.firstIndex()).isLessThanOrEqualTo(last + 1 - model.size());
        assertThat(log.read(last + 1)).isNull();
        for (Entry entry : model.values()) {
            assertThat(log.read(entry.index())).isEqualTo(entry);
            assertThat(log.term(entry.index())).isEqualTo(entry.term());
            assertThat(log.membersEntries().contains(entry)).isEqualTo(entry.kind() == Entry.Kind.MEMBERS);
        }
    }

    private void assertRefusesToOpen(String... words) throws IOException {
        var before = Folders.contents(dir);
        assertThatThrownBy(this::open).isInstanceOf(StorageException.class).hasMessageContainingAll(words);
        assertThat(Folders.contents(dir)).isEqualTo(before);
    }

    @Property(tries = 60, seed = "1")
    void holdsWhatWasAppendedAndNotDropped(@ForAll long seed) throws IOException {
        random = new Random(seed);
        for (int step = 0; step < 60; step++) {
            long within = last - random.nextInt(model.size() + 1);
            switch (random.nextInt(12)) {
                case 0 -> open();
                case 1 -> {
                    last = Math.max(within, log.commitIndex());
                    term++;
                    log.truncateAfter(last);
                    model.tailMap(last, false).clear();
                }
                case 2 -> {
                    if (!model.containsKey(within)) continue;
                    log.markCommitted(within, model.get(within).term());
                    snapshotAt(within, model.get(within).term());
                    log.trimBefore(within + 1);
                }
                case 3 -> { // a snapshot from a leader, then a crash before the log has followed it
                    last = Math.max(within, log.commitIndex()) + 1 + random.nextInt(5);
                    snapshotAt(last, ++term);
                    model.clear();
                    open();
                    storage.prepareToWrite();
                }
                case 4 -> {
                    disk.failing = true;
                    assertThatThrownBy(() -> log.append(randomEntries())).isInstanceOf(IOException.class);
                    disk.failing = false;
                    append();
                }
                default -> append();
            }
            assertHoldsModel();
        }
    }

    @Property(tries = 150, seed = "2")
    void aTornLastFrameCostsOnlyItselfWhicheverSectorsPersisted(@ForAll long seed) throws IOException {
        appendMany(seed);
        for (int crash = 0; crash < 3; crash++) {
            log.markCommitted(last, term);
            var before = Folders.contents(dir);
            List<Entry> unsynced = randomEntries();
            log.append(unsynced);
            close();
            if (!loseSomeSectorsWrittenSince(before)) for (Entry entry : unsynced) model.put(++last, entry);
            open();
            assertHoldsModel();
            append();
            open();
            assertHoldsModel();
        }
    }

    private boolean loseSomeSectorsWrittenSince(Map<Path, ByteString> before) throws IOException {
        boolean lost = false;
        for (Path file : Folders.segments(dir)) {
            byte[] now = Files.readAllBytes(file);
            byte[] old =
                    Arrays.copyOf(before.getOrDefault(file, ByteString.EMPTY).toByteArray(), now.length);
            System.arraycopy(now, 0, old, 0, Segment.HEADER_BYTES);
            for (int at = 0; at < now.length; at += SECTOR_BYTES) {
                int end = Math.min(now.length, at + SECTOR_BYTES);
                if (random.nextInt(3) > 0 || Arrays.equals(now, at, end, old, at, end)) continue;
                System.arraycopy(old, at, now, at, end - at);
                lost = true;
            }
            Files.write(file, now);
        }
        return lost;
    }

    @Property(tries = 300, seed = "3")
    void damageAnywhereIsRefusedOrHarmless(@ForAll long seed, @ForAll boolean wholeSector) throws IOException {
        appendMany(seed);
        log.markCommitted(last, term);
        close();
        List<Path> files = Folders.files(dir);
        Path file = files.get(random.nextInt(files.size()));
        byte[] bytes = Files.readAllBytes(file);
        int position = random.nextInt(random.nextInt(5) == 0 ? Math.min(80, bytes.length) : bytes.length);
        if (wholeSector) Arrays.fill(bytes, position, Math.min(bytes.length, position + SECTOR_BYTES), (byte) 0);
        else bytes[position] ^= (byte) (1 << random.nextInt(8));
        Files.write(file, bytes);
        try {
            open();
        } catch (StorageException e) {
            assertRefusesToOpen(dir.toString());
            return;
        }
        assertHoldsModel();
        assertThat(storage.state().get().getNodeId()).isEqualTo("n");
    }

    @Property(tries = 30, seed = "4")
    void damageBeforeTheLastFrameIsRefusedEvenWithNoWatermark(@ForAll long seed) throws IOException {
        appendMany(seed);
        close();
        Path first = Folders.segments(dir).get(0);
        Folders.flip(first, Segment.HEADER_BYTES + random.nextInt(Frame.HEADER_BYTES + Frame.ENTRY_HEADER_BYTES));
        assertRefusesToOpen(first + " is damaged", "byte 32");
    }

    @Property(tries = 5, seed = "8")
    void aListOfMembersThatCannotBeReadIsRefusedWithItsFile(@ForAll long seed) throws IOException {
        appendMany(seed);
        log.append(List.of(new Entry(++last, term, Entry.Kind.MEMBERS, ByteString.copyFromUtf8("no list"))));
        close();
        assertRefusesToOpen(dir.toString(), "is damaged: entry " + last + " lists no members");
    }

    @Property(tries = 40, seed = "5")
    void anyMissingFileIsRefused(@ForAll long seed) throws IOException {
        appendMany(seed);
        log.append(
                List.of(new Entry(++last, term, Entry.Kind.BATCH, ByteString.copyFrom(new byte[2 * SEGMENT_BYTES]))));
        log.markCommitted(last, term);
        close();
        List<Path> files = Folders.files(dir);
        Files.delete(files.get(random.nextInt(files.size())));
        assertRefusesToOpen(dir.toString(), "missing");
    }

    @Property(tries = 10, seed = "6")
    void aNewerFormatIsNamedAsSuch(@ForAll long seed) throws IOException {
        appendMany(seed);
        snapshotAt(1, 1);
        close();
        for (Path file : Folders.files(dir)) {
            Folders.flip(file, Format.BYTES - 1);
            assertRefusesToOpen(file.toString(), "newer release", "format 17");
            Folders.flip(file, Format.BYTES - 1);
        }
    }

    @Property(tries = 10, seed = "7")
    void theWatermarkWaitsForTheEntryThatWasCommitted(@ForAll long seed) throws IOException {
        appendMany(seed);
        log.markCommitted(last, ++term);
        assertThat(log.commitIndex()).isZero();
        long committed = last--;
        log.truncateAfter(last);
        append();
        open();
        assertThat(log.commitIndex()).isEqualTo(committed);
    }
}
