package dev.muster.server;

import java.util.regex.Pattern;

/** Makes users' text safe for a terminal or a log. */
public final class Printable {
    /** Control characters, line breaks, and the marks that reorder the text around them. */
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\u2028-\\u202E\\u2066-\\u2069]");

    private Printable() {}

    /** The text on one line, with a space for each character that would act instead of showing. */
    public static String line(String text) {
        return UNSAFE.matcher(text).replaceAll(" ");
    }

    /** JSON that means the same, with those characters as escapes. It must hold no line breaks of its own. */
    public static String json(String json) {
        return UNSAFE.matcher(json)
                .replaceAll(unsafe -> "\\\\u%04x".formatted((int) unsafe.group().charAt(0)));
    }
}
