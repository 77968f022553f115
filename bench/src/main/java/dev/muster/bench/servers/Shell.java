package dev.muster.bench.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Short-lived outside programs. */
public final class Shell {
    private Shell() {}

    /** Blocks until the program ends and returns its output; throws unless it succeeds. */
    public static String run(String... command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(String.join(" ", command) + " failed: " + output.strip());
        }
        return output;
    }

    /** The first group of the first match. */
    static String find(String regex, String output) throws IOException {
        Matcher matcher = Pattern.compile(regex).matcher(output);
        if (!matcher.find()) {
            throw new IOException("nothing matches " + regex + " in: " + output);
        }
        return matcher.group(1);
    }

    /** The process may have just ended, which is no failure. */
    public static void signal(String name, long pid) throws IOException {
        run("sh", "-c", "kill -" + name + " " + pid + " || test ! -e /proc/" + pid);
    }
}
