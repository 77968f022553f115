package dev.muster.nacos.grpc.fuzzy;

import dev.muster.access.Resource;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.NameRule;
import dev.muster.nacos.wire.Refusal;
import java.util.function.Predicate;

/** {@code namespace>>group>>name}, where the last two may have a star at either end. Clients match by the same rule. */
public final class FuzzyPattern {
    private static final String PARAMETER = "groupKeyPattern";
    private static final int MAX_LENGTH = 1024;

    private final String text;
    private final String namespace;
    private final Predicate<String> group;
    private final Predicate<String> name;

    /** Throws a {@link Refusal} for a pattern that could never match. */
    public FuzzyPattern(String text) {
        String[] parts = text.split(">>", -1);
        if (parts.length != 3 || text.length() > MAX_LENGTH)
            throw Fields.invalid(PARAMETER, "namespace>>group>>name in at most " + MAX_LENGTH + " characters", text);
        this.text = text;
        namespace = NameRule.NAMESPACE.check(PARAMETER, parts[0].isEmpty() ? NameRule.DEFAULT_NAMESPACE : parts[0]);
        group = compile(parts[1]);
        name = compile(parts[2]);
    }

    public String namespace() {
        return namespace;
    }

    boolean matches(Resource key) {
        return namespace.equals(key.namespace()) && group.test(key.group()) && name.test(key.name());
    }

    /** As the client spelled it. */
    @Override
    public String toString() {
        return text;
    }

    private static Predicate<String> compile(String part) {
        String core = part.replaceAll("^\\*+|\\*+$", "");
        if (part.isEmpty() || core.contains("*"))
            throw Fields.invalid(PARAMETER, "made of names with a * only at their start or end", part);
        if (part.startsWith("*")) return part.endsWith("*") ? text -> text.contains(core) : text -> text.endsWith(core);
        return part.endsWith("*") ? text -> text.startsWith(core) : core::equals;
    }
}
