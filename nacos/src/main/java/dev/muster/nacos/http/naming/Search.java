package dev.muster.nacos.http.naming;

import dev.muster.access.rights.Glob;
import java.util.Locale;

/**
 * What a user types into a search box. It matches anywhere, in any letter case, and {@code *} stands for any text. So
 * does {@code .*}, because Nacos takes a regular expression here.
 */
final class Search {
    private final Glob pattern;
    private final boolean empty;

    Search(String typed) {
        String text = typed.toLowerCase(Locale.ROOT).replace(".*", "*");
        pattern = new Glob("*" + text + "*");
        empty = text.replace("*", "").isEmpty();
    }

    boolean isEmpty() {
        return empty;
    }

    boolean matches(String text) {
        return empty || pattern.matches(text.toLowerCase(Locale.ROOT));
    }
}
