package dev.muster.config;

import java.util.Collection;

/**
 * Names a variant of a config, and says which clients get it in place of the formal version. The fields are Nacos's
 * {@code gray_name} and the members of its {@code gray_rule}. A rule of a type that a Nacos plugin added matches nobody.
 *
 * @param priority of the variants that match a client, it gets the one with the highest
 */
public record Gray(String name, String type, String version, String expression, int priority) {
    public static final String BETA = "beta";
    public static final String TAG = "tag";

    /** Where a variant's name is asked for, this means the formal version. */
    public static final String FORMAL = "";

    private static final String RULE_VERSION = "1.0.0";

    public static Gray beta(Collection<String> ips) {
        return new Gray(BETA, BETA, RULE_VERSION, String.join(",", ips), Integer.MAX_VALUE);
    }

    public static Gray tag(String tag) {
        return new Gray(TAG + "_" + tag, TAG, RULE_VERSION, tag, Integer.MAX_VALUE - 1);
    }

    /** {@code tag} is empty for a client that has none. */
    public boolean matches(String ip, String tag) {
        return switch (type) {
            case BETA -> lists(ip);
            case TAG -> !tag.isEmpty() && expression.equals(tag);
            default -> false;
        };
    }

    private boolean lists(String ip) {
        for (int start = 0, end; start < expression.length(); start = end + 1) {
            end = expression.indexOf(',', start);
            if (end < 0) end = expression.length();
            if (end > start && end - start == ip.length() && expression.startsWith(ip, start)) return true;
        }
        return false;
    }
}
