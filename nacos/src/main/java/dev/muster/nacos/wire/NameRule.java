package dev.muster.nacos.wire;

/** What Nacos allows in each kind of name. */
public enum NameRule {
    NAMESPACE(64, "-_"),
    GROUP(128, "-_:."),
    DATA_ID(256, "-_:."),
    CLUSTER(64, "-_");

    public static final String DEFAULT_NAMESPACE = "public";
    public static final String DEFAULT_GROUP = "DEFAULT_GROUP";

    private final int maxLength;
    private final String punctuation;

    NameRule(int maxLength, String punctuation) {
        this.maxLength = maxLength;
        this.punctuation = punctuation;
    }

    /** Absent, empty and {@code public} are one namespace. */
    public static String namespace(Fields fields, String parameter) {
        return NAMESPACE.check(parameter, fields.text(parameter, DEFAULT_NAMESPACE));
    }

    /** Returns {@code name}, or throws a {@link Refusal} that names {@code parameter}. */
    public String check(String parameter, String name) {
        if (allows(name)) return name;
        throw Fields.invalid(
                parameter, "at most " + maxLength + " letters, digits or characters of " + punctuation, name);
    }

    public boolean allows(String name) {
        if (name.isEmpty() || name.length() > maxLength) return false;
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c > 127 || !(Character.isLetterOrDigit(c) || punctuation.indexOf(c) >= 0)) return false;
        }
        return true;
    }
}
