package dev.muster.server.doctor;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Sorts the addresses of nodes by something that they say. */
final class Groups {
    private Groups() {}

    static <T> Map<String, List<String>> of(Map<String, T> nodes, Function<T, String> trait) {
        Map<String, List<String>> groups = new TreeMap<>();
        nodes.forEach((address, report) -> groups.computeIfAbsent(trait.apply(report), same -> new ArrayList<>())
                .add(address));
        return groups;
    }

    static String describe(Map<String, List<String>> groups) {
        return groups.entrySet().stream()
                .map(group -> group.getKey() + " on " + String.join(", ", group.getValue()))
                .collect(Collectors.joining("; "));
    }
}
