package dev.muster.nacos.wire;

import java.util.Locale;

/** The type of a config that comes from a file, and whose type nobody gave. */
public final class TypeByName {
    private TypeByName() {}

    /** Publishing turns a type that is not known into text. */
    public static String of(String dataId) {
        int dot = dataId.lastIndexOf('.');
        String extension = dot < 0 ? "text" : dataId.substring(dot + 1).toLowerCase(Locale.ROOT);
        return switch (extension) {
            case "yml" -> "yaml";
            case "htm" -> "html";
            default -> extension;
        };
    }
}
