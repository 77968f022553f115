package dev.muster.consensus.store;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Looks at and damages the files of a log. */
public final class Folders {
    private Folders() {}

    public static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    public static List<Path> segments(Path folder) throws IOException {
        return files(folder).stream().filter(Segment::isSegment).toList();
    }

    public static Map<Path, ByteString> contents(Path folder) throws IOException {
        Map<Path, ByteString> contents = new TreeMap<>();
        for (Path file : files(folder)) contents.put(file, ByteString.copyFrom(Files.readAllBytes(file)));
        return contents;
    }

    public static void flip(Path file, int position) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[position] ^= 0x10;
        Files.write(file, bytes);
    }

    public static void delete(Path folder) throws IOException {
        for (Path file : files(folder)) Files.delete(file);
        Files.delete(folder);
    }
}
