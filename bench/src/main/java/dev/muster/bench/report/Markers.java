package dev.muster.bench.report;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The parts of a page that lie between {@code <!-- bench:NAME -->} and {@code <!-- /bench:NAME -->}. */
final class Markers {
    private static final Pattern MARKER = Pattern.compile("<!--\\s*(/?bench:[\\w-]+)\\s*-->");

    private Markers() {}

    /** Keeps the page's line ends. Throws {@link IllegalArgumentException} unless the pair is there once, and encloses no other. */
    static String replace(String page, String name, String content) {
        List<MatchResult> markers = MARKER.matcher(page).results().toList();
        List<String> names = markers.stream().map(marker -> marker.group(1)).toList();
        int start = only(names, "bench:" + name);
        if (only(names, "/bench:" + name) != start + 1)
            throw new IllegalArgumentException(
                    "<!-- /bench:" + name + " --> must be the next marker after <!-- bench:" + name + " -->");
        String part = "\n\n" + content + "\n";
        return page.substring(0, markers.get(start).end())
                + (page.contains("\r\n") ? part.replace("\n", "\r\n") : part)
                + page.substring(markers.get(start + 1).start());
    }

    private static int only(List<String> names, String name) {
        int at = names.indexOf(name);
        if (at < 0) throw new IllegalArgumentException("the marker <!-- " + name + " --> is missing");
        if (at != names.lastIndexOf(name))
            throw new IllegalArgumentException("the marker <!-- " + name + " --> is there more than once");
        return at;
    }
}
