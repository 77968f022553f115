package dev.muster.nacos.http.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.muster.nacos.wire.Fault;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Unpacks a zip in memory, within bounds. Names are never used as paths. Blocks. */
record Unzipper(int maxEntries, int maxBytes) {
    private static final ByteString END_SIGNATURE = ByteString.copyFrom(new byte[] {'P', 'K', 5, 6});
    private static final String LIMIT = ", which is the limit with this heap; import it in parts";
    private static final int END_BYTES = 22;
    private static final int END_COUNT_OFFSET = 10;
    private static final int MAX_SHORT = 0xFFFF;

    /** An entry takes about 2 KiB of heap on its way to the store. */
    static Unzipper forHeap(long heapBytes) {
        return new Unzipper((int) Math.min(250_000, heapBytes / 8192), (int) Math.min(256 << 20, heapBytes / 8));
    }

    /** @param name with forward slashes */
    record File(String name, ByteString content) {}

    List<File> files(ByteString zip) {
        int stated = statedEntries(zip);
        List<File> files = new ArrayList<>();
        int entries = 0;
        int room = maxBytes;
        // A name that is not marked as UTF-8 is in the code page of some desktop, and must not stop the rest.
        try (ZipInputStream in = new ZipInputStream(zip.newInput(), ISO_8859_1)) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                if (++entries > maxEntries)
                    throw Fault.TOO_LARGE.because("the zip has more than " + maxEntries + " entries" + LIMIT);
                // The sizes that a zip states may be lies.
                byte[] content = in.readNBytes(room + 1);
                room -= content.length + entry.getName().length();
                if (room < 0) {
                    throw Fault.TOO_LARGE.because("the zip unpacks to more than " + maxBytes + " bytes" + LIMIT);
                }
                String name = entry.getName().replace('\\', '/');
                if (!name.endsWith("/")) files.add(new File(name, UnsafeByteOperations.unsafeWrap(content)));
            }
        } catch (IOException | IllegalArgumentException e) {
            throw BadArchive.Kind.UNREADABLE.because("the zip cannot be read: " + e.getMessage());
        }
        // The stream takes a damaged header for the end. Zips with more entries than the field holds fill or wrap it.
        if (stated != (entries & MAX_SHORT) && stated != Math.min(entries, MAX_SHORT))
            throw BadArchive.Kind.UNREADABLE.because("the zip is damaged after its entry number " + entries);
        return files;
    }

    /** From the record that ends a zip, and which only a comment may follow. */
    private static int statedEntries(ByteString zip) {
        int last = zip.size() - END_BYTES;
        for (int at = last; at >= Math.max(0, last - MAX_SHORT); at--) {
            if (zip.byteAt(at) == 'P' && zip.substring(at).startsWith(END_SIGNATURE))
                return (zip.byteAt(at + END_COUNT_OFFSET) & 0xFF) | (zip.byteAt(at + END_COUNT_OFFSET + 1) & 0xFF) << 8;
        }
        throw BadArchive.Kind.UNREADABLE.because("the file is not a zip, or is cut short");
    }
}
