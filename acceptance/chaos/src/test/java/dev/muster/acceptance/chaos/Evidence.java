package dev.muster.acceptance.chaos;

import dev.muster.acceptance.history.History;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/** One run's folder under {@code target/runs}: its diary, the nodes' logs, and whatever a failure adds. One thread. */
final class Evidence {
    private final Path folder;

    Evidence(String kind) throws IOException {
        String name = kind + "-"
                + Instant.now().truncatedTo(ChronoUnit.SECONDS).toString().replace(":", "");
        folder = Files.createDirectories(Path.of("target", "runs", name).toAbsolutePath());
        note("this run is recorded in " + folder);
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    /** With the time of day, as in the nodes' logs, and the time of the histories. */
    void note(String event) {
        String line = "%1$tT.%1$tL %2$9.3f s  %3$s%n"
                .formatted(LocalTime.now(ZoneId.systemDefault()), History.nowNanos() / 1e9, event);
        System.out.print(line);
        append("diary.txt", line);
    }

    void append(String name, String text) {
        try {
            Files.writeString(file(name), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
