package dev.muster.consensus.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of a write-ahead log, and the room that is reserved in them. Any thread. */
final class Segments implements Closeable {
    private final NavigableMap<Integer, Segment> byNumber = new ConcurrentSkipListMap<>();
    private final Path folder;
    private final int segmentBytes;
    private final Disk disk;

    Segments(Path folder, int segmentBytes, Disk disk) {
        this.folder = folder;
        this.segmentBytes = segmentBytes;
        this.disk = disk;
    }

    void open(LogScan scan) throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.list(folder)) {
            files = all.filter(Segment::isSegment).sorted().toList();
        }
        for (Path file : files) {
            if (Segment.number(file) != nextNumber() && !byNumber.isEmpty()) {
                throw StorageException.damaged(folder, Segment.path(folder, nextNumber()) + " is missing");
            }
            Segment segment = new Segment(file, disk);
            byNumber.put(segment.number, segment);
            scan.read(segment);
        }
    }

    private int nextNumber() {
        return byNumber.isEmpty() ? 1 : byNumber.lastKey() + 1;
    }

    @Nullable
    Segment get(int number) {
        return byNumber.get(number);
    }

    @Nullable
    Segment newest() {
        Map.Entry<Integer, Segment> newest = byNumber.lastEntry();
        return newest == null ? null : newest.getValue();
    }

    /** Returns the newest segment, which then has that much room. May block on the disk. */
    synchronized Segment reserve(int bytes) throws IOException {
        Segment segment = newest();
        if (segment != null && segment.room() >= bytes) return segment;
        if (segment == null || (segment.size >= segmentBytes && segment.end > Segment.HEADER_BYTES)) {
            segment = Segment.create(folder, nextNumber(), disk);
            byNumber.put(segment.number, segment);
        }
        segment.grow(bytes - segment.room());
        return segment;
    }

    /** Oldest first and one at a time, so that a crash leaves no gap. */
    void deleteBefore(int number) throws IOException {
        for (Segment segment : byNumber.headMap(number).values()) {
            Files.deleteIfExists(segment.path);
            disk.syncFolder(folder);
            byNumber.remove(segment.number);
            segment.close();
        }
    }

    @Override
    public void close() throws IOException {
        for (Segment segment : byNumber.values()) segment.close();
    }
}
