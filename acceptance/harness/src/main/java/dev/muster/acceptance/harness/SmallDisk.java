package dev.muster.acceptance.harness;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A tmpfs in a mount namespace of its own, which needs Linux but no privileges. It lasts as long as the sandbox, and so
 * outlasts a server.
 */
public final class SmallDisk {
    private final int megabytes;
    private final long holder;
    private final Path contents;

    public SmallDisk(Sandbox sandbox, Path folder, int megabytes) throws IOException {
        String mount = "mount -t tmpfs -o size=" + megabytes + "m tmpfs \"$0\"";
        String at = Files.createDirectories(folder).toString();
        Prerequisites.requireCommand(sandbox, "unshare", "-rm", "sh", "-c", mount + " && nsenter --version", at);
        Program process =
                sandbox.run("disk", List.of("unshare", "-rm", "sh", "-c", mount + " && echo mounted && exec cat", at));
        process.awaitOutput("mounted");
        this.megabytes = megabytes;
        this.holder = process.pid();
        this.contents = Path.of("/proc/" + holder + "/root" + folder);
    }

    /** For {@link Node#under}: only a process that is started this way finds the disk at its folder. */
    public List<String> wrapper() {
        return List.of("nsenter", "-t", String.valueOf(holder), "-U", "-m", "--preserve-credentials");
    }

    /** Where this JVM finds the disk. */
    public Path contents() {
        return contents;
    }

    /** Takes all the room that is free now. */
    public void fill() {
        assertThatIOException().isThrownBy(() -> {
            try (OutputStream out = Files.newOutputStream(ballast(), CREATE, APPEND)) {
                for (int i = 0; i <= megabytes; i++) {
                    out.write(new byte[1 << 20]);
                }
            }
        });
    }

    public void free() throws IOException {
        Files.delete(ballast());
    }

    public void wipe() throws IOException {
        try (var files = Files.list(contents)) {
            for (Path file : files.toList()) {
                Sandbox.delete(file);
            }
        }
    }

    private Path ballast() {
        return contents.resolve("ballast");
    }
}
