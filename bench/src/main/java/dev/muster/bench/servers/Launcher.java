package dev.muster.bench.servers;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The start script of a Muster package. */
public final class Launcher {
    private Launcher() {}

    public static Path in(Path folder) {
        return folder.resolve("bin/muster");
    }

    public static List<String> command(Path folder, String verb, String... options) {
        return Stream.concat(Stream.of(in(folder).toString(), verb), Stream.of(options))
                .toList();
    }
}
