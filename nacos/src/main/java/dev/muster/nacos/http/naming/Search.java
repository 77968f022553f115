package dev.muster.nacos.http.naming;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * What a user types into a search box. It matches anywhere, in any letter case, and {@code *} stands for any text. So
 * does {@code .*}, because Nacos takes a regular expression here.
 */
final class Search {
    private final List<String> parts;

    Search(String typed) {
        parts = Stream.of(typed.toLowerCase(Locale.ROOT).replace(".*", "*").split("\\*", -1))
                .filter(part -> !part.isEmpty())
                .toList();
    }

    boolean isEmpty() {
        return parts.isEmpty();
    }

    boolean matches(String text) {
        if (isEmpty()) return true;
        String lower = text.toLowerCase(Locale.ROOT);
        int from = 0;
        for (String part : parts) {
            int at = lower.indexOf(part, from);
            if (at < 0) return false;
            from = at + part.length();
        }
        return true;
    }
}
