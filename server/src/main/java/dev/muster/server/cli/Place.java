package dev.muster.server.cli;

import dev.muster.nacos.wire.NameRule;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The namespace and group that a command is about. */
final class Place {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "ID",
            description = "The namespace's id. Default: public.")
    String namespace = NameRule.DEFAULT_NAMESPACE;

    @Option(
            names = {"-g", "--group"},
            paramLabel = "GROUP",
            description = "Default: DEFAULT_GROUP for one config or service, and every group for many.")
    @Nullable
    String group;

    /** The parameters of a v3 route about the one thing that {@code name} names. */
    Map<String, Object> one(String parameter, String name) {
        return new HashMap<>(Map.of(
                "namespaceId",
                namespace,
                "groupName",
                group == null ? NameRule.DEFAULT_GROUP : group,
                parameter,
                name));
    }

    /** The same for all that match. */
    Map<String, Object> many(String parameter, String pattern) {
        return Map.of("namespaceId", namespace, "groupName", group == null ? "" : group, parameter, pattern);
    }
}
