package dev.muster.consensus.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.muster.consensus.proto.SnapshotHeader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SnapshotFormatTest {
    private static final SnapshotHeader HEADER =
            SnapshotHeader.newBuilder().setIndex(7).setTerm(2).build();

    private static Map<Integer, ByteString> randomSections(Random random) {
        int chunk = SnapshotOutput.CHUNK_BYTES;
        int[] sizes = {0, 1, random.nextInt(100), chunk - 1, chunk, chunk + 1, 2 * chunk, random.nextInt(3 * chunk)};
        Map<Integer, ByteString> sections = new TreeMap<>();
        for (int left = random.nextInt(4); left > 0; left--) {
            byte[] bytes = new byte[sizes[random.nextInt(sizes.length)]];
            random.nextBytes(bytes);
            sections.put(1 + random.nextInt(20), ByteString.copyFrom(bytes));
        }
        return sections;
    }

    private static byte[] write(Map<Integer, ByteString> sections) throws IOException {
        Map<Integer, SnapshotOutput.Section> writers = new TreeMap<>();
        sections.forEach((id, bytes) -> writers.put(id, out -> {
            int half = bytes.size() / 2;
            bytes.substring(0, half).writeTo(out);
            for (int i = half; i < bytes.size(); i++) out.write(bytes.byteAt(i));
        }));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        SnapshotOutput.write(out, HEADER, writers);
        return out.toByteArray();
    }

    private static Map<Integer, ByteString> read(byte[] file, int mostBytes) throws IOException {
        Map<Integer, ByteString> sections = new TreeMap<>();
        SnapshotInput in = new SnapshotInput(new ByteArrayInputStream(file), "the snapshot");
        assertThat(in.header()).isEqualTo(HEADER);
        in.readSections((id, section) -> sections.put(id, ByteString.copyFrom(section.readNBytes(mostBytes))));
        return sections;
    }

    @Property(tries = 100, seed = "1")
    void sectionsComeBackAndMayBeLeftUnread(@ForAll long seed) throws IOException {
        Map<Integer, ByteString> sections = randomSections(new Random(seed));
        byte[] file = write(sections);
        assertThat(read(file, Integer.MAX_VALUE)).isEqualTo(sections);
        assertThat(read(file, 1).keySet()).isEqualTo(sections.keySet());
    }

    @Property(tries = 200, seed = "2")
    void anyFlippedBitOrCutIsRefused(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        byte[] file = write(randomSections(random));
        int position = random.nextBoolean() ? random.nextInt(file.length) : file.length - 1 - random.nextInt(40);
        assertThatThrownBy(() -> read(Arrays.copyOf(file, position), 1)).isInstanceOf(StorageException.class);
        file[position] ^= (byte) (1 << random.nextInt(8));
        assertThatThrownBy(() -> read(file, 1)).isInstanceOf(StorageException.class);
    }
}
