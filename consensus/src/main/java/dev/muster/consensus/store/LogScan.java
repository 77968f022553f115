package dev.muster.consensus.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a write-ahead log at start, changing nothing, and tells a torn last frame from damage. */
final class LogScan {
    final EntryIndex index = new EntryIndex();
    /** For each segment with bytes after its last whole frame, where they end. */
    final Map<Segment, Integer> debris = new LinkedHashMap<>();

    long lastFrame;
    long commitIndex;

    @Nullable
    Segment lastWritten;

    private final SegmentReader reader = new SegmentReader();

    void read(Segment segment) throws IOException {
        for (Frame frame; (frame = reader.frame(segment, segment.end)) != null; ) {
            checkFollows(frame, segment);
            List<Entry> entries = entries(segment, frame);
            if (entries.size() < frame.entries() || frame.totalBytes() > segment.room()) break;
            int start = segment.end;
            if (!makesSense(frame, entries)) {
                throw StorageException.damaged(
                        segment.path, "the record at byte " + start + " passes its checksums, but makes no sense");
            }
            index.add(frame, entries, segment.number, start);
            segment.end = start + frame.totalBytes();
            lastFrame = frame.number();
            lastWritten = segment;
            commitIndex = Math.max(commitIndex, frame.commitIndex());
        }
        readTail(segment);
    }

    private void checkFollows(Frame frame, Segment segment) throws StorageException {
        if (!debris.isEmpty()) throw damagedAtEnd(debris.keySet().iterator().next());
        if (lastWritten != null && frame.number() != lastFrame + 1) throw damagedAtEnd(lastWritten);
        if (lastWritten == null && segment.number == 1 && frame.number() != 1) throw damagedAtEnd(segment);
    }

    private static boolean makesSense(Frame frame, List<Entry> entries) {
        return entries.stream().mapToLong(Frame::storedBytes).sum() == frame.bodyBytes()
                && frame.firstIndex() > 0
                && frame.firstIndex() + entries.size() > 0;
    }

    private List<Entry> entries(Segment segment, Frame frame) throws IOException {
        List<Entry> entries = new ArrayList<>();
        int position = segment.end + Frame.HEADER_BYTES;
        while (entries.size() < frame.entries()) {
            Entry entry = reader.entry(segment, position, frame.firstIndex() + entries.size(), segment.size);
            if (entry == null) break;
            entries.add(entry);
            position += Frame.storedBytes(entry);
        }
        return entries;
    }

    /** The sectors of a torn frame persist in any order, so zeros prove nothing; only a later frame's header does. */
    private void readTail(Segment segment) throws IOException {
        int size = segment.size;
        for (int position = segment.end; size - position >= Frame.ALIGNMENT; ) {
            int length = Math.min(4096, size - position) / Frame.ALIGNMENT * Frame.ALIGNMENT;
            ByteBuffer page = reader.bytes(segment, position, length, size);
            int zeros = 0;
            while (zeros < length && page.getLong(zeros) == 0) zeros += Frame.ALIGNMENT;
            position += zeros;
            if (zeros == length) continue;
            if (position > segment.end && reader.frame(segment, position) != null) throw damagedAtEnd(segment);
            position += Frame.ALIGNMENT;
            debris.put(segment, position);
        }
    }

    private static StorageException damagedAtEnd(Segment segment) {
        return StorageException.damaged(
                segment.path, "the record at byte " + segment.end + " cannot be read, and later ones can");
    }
}
