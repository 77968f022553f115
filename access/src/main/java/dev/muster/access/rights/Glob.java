package dev.muster.access.rights;

/** A pattern in which {@code *} stands for any text, and every other character for itself. Matching never backtracks. */
public final class Glob {
    private final String[] parts;
    private final boolean matchesAll;

    public Glob(String pattern) {
        parts = pattern.split("\\*+", -1);
        matchesAll = parts.length == 2 && parts[0].isEmpty() && parts[1].isEmpty();
    }

    boolean matchesAll() {
        return matchesAll;
    }

    public boolean matches(String text) {
        int last = parts.length - 1;
        if (last == 0) return text.equals(parts[0]);
        if (!text.startsWith(parts[0])) return false;
        int at = parts[0].length();
        for (int i = 1; i < last; i++) {
            at = text.indexOf(parts[i], at);
            if (at < 0) return false;
            at += parts[i].length();
        }
        return at <= text.length() - parts[last].length() && text.endsWith(parts[last]);
    }
}
