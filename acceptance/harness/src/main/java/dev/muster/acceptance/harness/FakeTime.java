package dev.muster.acceptance.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Moves a process's wall clock with libfaketime, and leaves its monotonic clock alone. */
final class FakeTime {
    private FakeTime() {}

    static Map<String, String> environment(Duration ahead) throws IOException {
        return environment("FAKETIME", offset(ahead));
    }

    /** The process follows the offset in this file, within a second or two. */
    static Map<String, String> following(Path file) throws IOException {
        return environment("FAKETIME_TIMESTAMP_FILE", file.toString());
    }

    static String offset(Duration ahead) {
        return String.format(Locale.ROOT, "%+.3f", ahead.toMillis() / 1000.0);
    }

    private static Map<String, String> environment(String source, String value) throws IOException {
        Optional<Path> library;
        // Debian keeps it in a folder that is named after the architecture.
        try (var folders = Files.list(Path.of("/usr/lib"))) {
            library = folders.map(folder -> folder.resolve("faketime/libfaketimeMT.so.1"))
                    .filter(Files::exists)
                    .findAny();
        }
        if (library.isEmpty()) {
            Prerequisites.missing("libfaketime is not installed");
        }
        return Map.of(
                "LD_PRELOAD",
                library.orElseThrow().toString(),
                source,
                value,
                "FAKETIME_CACHE_DURATION",
                "1",
                "FAKETIME_DONT_FAKE_MONOTONIC",
                "1",
                // With this workaround on, the JVM's timed waits return at once and it spins.
                "FAKETIME_FORCE_MONOTONIC_FIX",
                "0");
    }
}
