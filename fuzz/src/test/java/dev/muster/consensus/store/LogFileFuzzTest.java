package dev.muster.consensus.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.ByteString;
import dev.muster.consensus.QuickLog;
import dev.muster.consensus.proto.Members;
import dev.muster.consensus.proto.NodeState;
import dev.muster.fuzz.Parts;
import dev.muster.fuzz.Target;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The state file and two segments. The parts are the vote, the watermark, and what follows each segment's header. They get
 * valid checksums, except for records whose own begins with a set bit.
 */
class LogFileFuzzTest extends Target {
    private static final int PAGE_BYTES = 4096;
    private static final int SEGMENTS = 2;

    private static Path folder;

    @BeforeAll
    static void start(@TempDir Path temporary) {
        folder = temporary;
    }

    static Stream<byte[]> seeds() {
        ByteString members = Members.newBuilder().addVoters("a").build().toByteString();
        ByteString data = ByteString.copyFromUtf8("batch");
        byte[] first = frame(
                1, 1, false, new Entry(1, 1, Entry.Kind.MEMBERS, members), new Entry(2, 1, Entry.Kind.BATCH, data));
        return Stream.of(
                files(first, frame(2, 3, false, new Entry(3, 2, Entry.Kind.BATCH, data))),
                files(first, frame(2, 2, false)),
                files(
                        Parts.bytes(Parts.text(first)
                                + Parts.text(frame(2, 1, true, new Entry(1, 2, Entry.Kind.BATCH, data)))),
                        new byte[64]));
    }

    @Test
    void theSeedsOpen() {
        assertThat(seeds().map(seed -> {
                    try {
                        return open(seed);
                    } catch (IOException e) {
                        throw new AssertionError(e);
                    }
                }))
                .containsExactly(3L, 1L, 1L);
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws Throwable {
        check(input.length, () -> open(input));
    }

    /** Returns the last index, or -1 if the folder is refused. A folder that opens has every entry that it claims. */
    private static long open(byte[] input) throws IOException {
        List<byte[]> parts = Parts.split(input);
        if (parts.size() != 2 + SEGMENTS) return -1;
        Files.write(folder.resolve("state"), state(parts.get(0), parts.get(1)));
        for (int number = 1; number <= SEGMENTS; number++)
            Files.write(Segment.path(folder, number), segment(number, parts.get(1 + number)));
        Storage storage;
        try {
            storage = Storage.open(folder, null, 64 << 10, QuickLog.DISK);
        } catch (IOException refused) {
            return -1;
        }
        try (storage) {
            WriteAheadLog log = storage.log();
            for (long index = log.firstIndex(); index <= log.lastIndex(); index++)
                assertThat(log.read(index).term()).isEqualTo(log.term(index));
            assertThat(storage.members()).isNotNull();
            log.eraseDebris();
            return log.lastIndex();
        }
    }

    private static byte[] state(byte[] vote, byte[] watermark) {
        ByteBuffer file = Format.STATE.put(ByteBuffer.allocate(4 * PAGE_BYTES));
        for (int page = 1; page < 4; page++) {
            byte[] part = page < 3 ? vote : watermark;
            byte[] body = Arrays.copyOf(part, Math.min(part.length, PAGE_BYTES - 8));
            file.position(page * PAGE_BYTES)
                    .putInt(Format.checksum(body.length, ByteBuffer.wrap(body)))
                    .putInt(body.length)
                    .put(body);
        }
        return file.array();
    }

    /** With a salt of zero. */
    private static byte[] segment(int number, byte[] records) {
        ByteBuffer file = Format.SEGMENT.put(ByteBuffer.allocate(Segment.HEADER_BYTES + records.length));
        int checked = Segment.HEADER_BYTES - Integer.BYTES;
        file.putInt(checked, Format.checksum(number, file.slice(0, checked))).put(Segment.HEADER_BYTES, records);
        int at = Segment.HEADER_BYTES;
        while (seal(file, at, Frame.HEADER_BYTES, at)) {
            long index = file.getLong(at + 16);
            int entries = file.getInt(at + 32);
            at += Frame.HEADER_BYTES;
            for (; entries > 0 && at + Frame.ENTRY_HEADER_BYTES <= file.limit(); entries--) {
                long bytes = Frame.ENTRY_HEADER_BYTES + Integer.toUnsignedLong(file.getInt(at + 4));
                if (!seal(file, at, bytes, index++)) return file.array();
                at += (int) bytes;
            }
            at += Math.floorMod(-at, Frame.ALIGNMENT);
        }
        return file.array();
    }

    /** Returns false if the record does not fit. */
    private static boolean seal(ByteBuffer file, int at, long bytes, long seed) {
        if (at + bytes > file.limit()) return false;
        if (file.getInt(at) >= 0) file.putInt(at, Format.checksum(seed, file.slice(at + 4, (int) bytes - 4)));
        return true;
    }

    private static byte[] files(byte[] firstSegment, byte[] secondSegment) {
        return Parts.join(List.of(
                NodeState.newBuilder().setNodeId("a").setTerm(2).build().toByteArray(),
                ByteBuffer.allocate(Long.BYTES).putLong(1).array(),
                firstSegment,
                secondSegment));
    }

    private static byte[] frame(long number, long firstIndex, boolean restart, Entry... entries) {
        int bodyBytes = Stream.of(entries).mapToInt(Frame::storedBytes).sum();
        Frame frame = new Frame(number, firstIndex, 0, entries.length, bodyBytes, restart);
        ByteBuffer out =
                ByteBuffer.allocate(frame.totalBytes()).put(frame.encode(0).putInt(0, 0));
        for (Entry entry : entries)
            out.put(Frame.entryHeader(entry, 0).putInt(0, 0)).put(entry.data().toByteArray());
        return out.array();
    }
}
