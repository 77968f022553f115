package dev.muster.acceptance.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/** What the Nacos SDK has logged in this JVM since this was made. */
final class SdkLog {
    /** By default the SDK tries a call four times, and counts them from zero. */
    private static final Pattern LATE_FAILURE = Pattern.compile("Send request fail, .*retryTimes = ([3-9]|\\d\\d+),");

    private final Path file = Path.of(System.getProperty("org.slf4j.simpleLogger.logFile"));
    private final long start;

    SdkLog() {
        // The logger empties an earlier run's file when it is first used.
        LoggerFactory.getILoggerFactory();
        start = file.toFile().length();
    }

    long moves() throws IOException {
        return lines().stream()
                .filter(line -> line.contains("Abandon prev connection"))
                .count();
    }

    /** The attempts that would have failed their call, had the SDK been left its default retries. */
    List<String> failuresPastDefaultRetries() throws IOException {
        return lines().stream().filter(LATE_FAILURE.asPredicate()).toList();
    }

    /** Whether the attempt failed because the SDK itself closed its connection, just before or during it. */
    static boolean hitClosedChannel(String failure) {
        return failure.contains("Channel shutdown");
    }

    private List<String> lines() throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(start);
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        }
    }
}
