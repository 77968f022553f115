package dev.muster.consensus.store;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Entries in preallocated, append-only segments. Every change is one frame and one sync, so after a crash it has
 * happened wholly or not at all. Changes block until they are durable; reads never wait for them. Any thread.
 */
public final class WriteAheadLog implements Closeable {
    private final StateFile stateFile;
    private final Segments segments;
    private final EntryIndex index;
    private final SegmentReader reader = new SegmentReader();

    // Guarded by this.
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(128 << 10);
    private final Map<Segment, Integer> debris;
    private long lastFrame;
    private @Nullable Segment lastWritten;

    private volatile boolean writing;
    private volatile long writeBeganNanos;

    private final Object commitLock = new Object();
    private volatile long commitIndex;
    private long announcedIndex;
    private long announcedTerm;

    /** Changes nothing on disk. */
    WriteAheadLog(Path folder, int segmentBytes, StateFile stateFile, Disk disk) throws IOException {
        this.stateFile = stateFile;
        segments = new Segments(folder, segmentBytes, disk);
        LogScan scan = new LogScan();
        try {
            segments.open(scan);
            commitIndex = Math.max(scan.commitIndex, stateFile.watermarkAtOpen());
            if (scan.index.last() < commitIndex) throw endsEarly(folder, scan);
            // A killed process leaves its last frame readable but perhaps not yet durable.
            if (scan.lastWritten != null) scan.lastWritten.sync();
        } catch (IOException e) {
            segments.close();
            throw e;
        }
        index = scan.index;
        debris = scan.debris;
        lastFrame = scan.lastFrame;
        lastWritten = scan.lastWritten;
    }

    private StorageException endsEarly(Path folder, LogScan scan) {
        String loss = "the log ends at entry " + scan.index.last() + " though " + commitIndex + " was acknowledged";
        if (!scan.debris.isEmpty()) {
            return StorageException.damaged(scan.debris.keySet().iterator().next().path, loss);
        }
        Segment newest = segments.newest();
        return StorageException.damaged(
                folder,
                loss
                        + (newest == null
                                ? "; its files are missing"
                                : "; " + newest.path + " is cut short or the next file is missing"));
    }

    public long firstIndex() {
        return index.first();
    }

    /** One less than the first index when the log is empty. */
    public long lastIndex() {
        return index.last();
    }

    /** 0 for an entry that the log does not hold. */
    public long term(long entryIndex) {
        return index.term(entryIndex);
    }

    /** Where each term begins, as far as the log holds it. */
    public Map<Long, Long> termsByFirstIndex() {
        return index.termsByFirstIndex();
    }

    /** The entries that list members, in order. */
    public List<Entry> membersEntries() {
        return index.membersEntries();
    }

    @Nullable
    Entry lastMembersEntry() {
        return index.lastMembersEntry();
    }

    /** Null for an entry that the log does not hold. */
    public @Nullable Entry read(long entryIndex) throws IOException {
        synchronized (reader) {
            EntryIndex.Place place = index.place(entryIndex);
            if (place == null) return null;
            Segment segment = requireNonNull(segments.get(place.segment()));
            Entry entry = reader.entry(segment, place.position(), entryIndex, segment.end);
            if (entry == null)
                throw StorageException.damaged(segment.path, "entry " + entryIndex + " fails its checksum");
            return entry;
        }
    }

    /** The entries' indexes must go on from the last. After a failure the log is as it was, and may be used again. */
    public synchronized void append(List<Entry> entries) throws IOException {
        long next = lastIndex() + 1;
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).index() != next + i) {
                throw new IllegalArgumentException("expected entry " + (next + i) + ", got "
                        + entries.get(i).index());
            }
        }
        write(next, entries, false);
        advanceWatermark();
    }

    public synchronized void truncateAfter(long lastKept) throws IOException {
        if (lastKept < commitIndex) {
            throw new IllegalArgumentException(
                    "cannot drop entries after " + lastKept + ": " + commitIndex + " is committed");
        }
        if (lastKept < lastIndex()) write(lastKept + 1, List.of(), false);
    }

    /** Drops every entry; the next one appended has the given index. */
    public synchronized void restartAt(long nextIndex) throws IOException {
        write(nextIndex, List.of(), true);
        trimBefore(nextIndex);
    }

    /** Only whole segments are deleted, so some of the dropped entries may be back after a restart. */
    public synchronized void trimBefore(long firstKept) throws IOException {
        if (firstKept > lastIndex() + 1) {
            restartAt(firstKept);
            return;
        }
        synchronized (reader) {
            index.dropBefore(firstKept);
        }
        EntryIndex.Place first = index.place(index.first());
        if (lastWritten != null) segments.deleteBefore(first == null ? lastWritten.number : first.segment());
    }

    /** The last entry that is known to be both committed and durable here. */
    public long commitIndex() {
        return commitIndex;
    }

    /** Does not wait for the disk. An entry that is not durable here yet counts from the moment it is. */
    public void markCommitted(long entryIndex, long term) throws IOException {
        synchronized (commitLock) {
            announcedIndex = entryIndex;
            announcedTerm = term;
            advanceWatermark();
        }
    }

    private void advanceWatermark() throws IOException {
        synchronized (commitLock) {
            if (announcedIndex <= commitIndex || index.term(announcedIndex) != announcedTerm) return;
            commitIndex = announcedIndex;
            stateFile.writeWatermark(announcedIndex);
        }
    }

    /** Whether a write has been waiting for the disk for longer than that. */
    public boolean isStalled(long nanos) {
        return writing && System.nanoTime() - writeBeganNanos > nanos;
    }

    /** How many bytes can be appended without asking the file system for space. */
    public int room() {
        Segment newest = segments.newest();
        return newest == null ? 0 : newest.room();
    }

    /** Blocks until there is that much {@link #room}. Appends go on meanwhile. */
    public void reserve(int bytes) throws IOException {
        segments.reserve(bytes);
    }

    /** Erases what a crash or a failed write left after the last frame, before a shorter frame can land on it. */
    synchronized void eraseDebris() throws IOException {
        for (Map.Entry<Segment, Integer> torn : debris.entrySet()) {
            torn.getKey().zero(torn.getKey().end, torn.getValue());
        }
        debris.clear();
    }

    private void write(long firstIndex, List<Entry> entries, boolean restart) throws IOException {
        eraseDebris();
        int bodyBytes = 0;
        for (Entry entry : entries) bodyBytes = Math.addExact(bodyBytes, Frame.storedBytes(entry));
        Frame frame = new Frame(lastFrame + 1, firstIndex, commitIndex, entries.size(), bodyBytes, restart);
        Segment segment = segmentWithRoom(frame.totalBytes());
        int start = segment.end;
        writeBeganNanos = System.nanoTime();
        writing = true;
        try {
            buffer.clear();
            int position = put(segment, start, frame.encode(segment.salt + start));
            for (Entry entry : entries) {
                position = put(segment, position, Frame.entryHeader(entry, segment.salt + entry.index()));
                position = put(segment, position, entry.data().asReadOnlyByteBuffer());
            }
            segment.write(buffer.flip(), position);
            segment.sync();
        } catch (IOException e) {
            debris.put(segment, start + frame.totalBytes());
            throw e;
        } finally {
            writing = false;
        }
        segment.end = start + frame.totalBytes();
        lastFrame = frame.number();
        lastWritten = segment;
        index.add(frame, entries, segment.number, start);
    }

    private Segment segmentWithRoom(int bytes) throws IOException {
        if (lastWritten != null && lastWritten.room() >= bytes) return lastWritten;
        Segment newest = segments.newest();
        return newest != null && newest.room() >= bytes ? newest : segments.reserve(bytes);
    }

    /** Adds to the buffer, whose bytes belong at {@code position}; returns where they belong afterwards. */
    private int put(Segment segment, int position, ByteBuffer bytes) throws IOException {
        int at = position;
        while (bytes.remaining() > buffer.remaining()) {
            int length = buffer.remaining();
            buffer.put(bytes.slice(bytes.position(), length));
            bytes.position(bytes.position() + length);
            segment.write(buffer.flip(), at);
            at += buffer.capacity();
            buffer.clear();
        }
        buffer.put(bytes);
        return at;
    }

    @Override
    public synchronized void close() throws IOException {
        segments.close();
    }
}
