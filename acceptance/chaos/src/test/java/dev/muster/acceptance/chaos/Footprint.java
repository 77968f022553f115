package dev.muster.acceptance.chaos;

import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * What a node holds at one moment.
 *
 * @param heapKb of live objects, after a full collection
 */
record Footprint(long heapKb, long threads, long descriptors, long diskKb) {
    /** Leaves the histogram of the heap in a file of this name, to show what has grown. */
    static Footprint of(Node node, Sandbox sandbox, Path histogramFile) throws IOException {
        String pid = String.valueOf(node.program().pid());
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        String histogram = sandbox.execute(jcmd, pid, "GC.class_histogram").strip();
        Files.writeString(histogramFile, histogram);
        // It ends with: Total OBJECTS BYTES
        long heap = Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
        return new Footprint(
                heap / 1024,
                new File("/proc/" + pid + "/task").list().length,
                new File("/proc/" + pid + "/fd").list().length,
                size(node.home().resolve("data").toFile()) / 1024);
    }

    /** A file that is deleted meanwhile counts as empty. */
    private static long size(File file) {
        File[] children = file.listFiles();
        return children == null
                ? file.length()
                : Stream.of(children).mapToLong(Footprint::size).sum();
    }
}
