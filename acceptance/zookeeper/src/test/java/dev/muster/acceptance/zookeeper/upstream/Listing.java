package dev.muster.acceptance.zookeeper.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * Another project's tests, as a resource lists them. A line is {@code quick NAME}, {@code long NAME},
 * {@code swept NAME} for a long one that waits for containers or TTL nodes to go, or {@code omit NAME REASON}.
 */
record Listing(List<String> quick, List<String> unswept, List<String> swept, List<String> omitted) {
    static Listing of(String project) throws IOException {
        List<String[]> lines = resource(project + ".txt")
                .lines()
                .map(line -> line.split(" +", 3))
                .toList();
        return new Listing(
                names(lines, "quick"), names(lines, "quick|long"), names(lines, "swept"), names(lines, "omit"));
    }

    static String resource(String name) throws IOException {
        try (InputStream in = Listing.class.getResourceAsStream("/upstream/" + name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static List<String> names(List<String[]> lines, String kinds) {
        return lines.stream()
                .filter(line -> line[0].matches(kinds))
                .map(line -> line[1])
                .toList();
    }
}
