package dev.muster.nacos.http.naming;

import dev.muster.nacos.wire.Fields;
import dev.muster.naming.Instance;
import java.util.function.Predicate;

/** The conditions that a request can put on the instances listed. An absent parameter lets all through. */
final class InstanceFilters {
    private InstanceFilters() {}

    static Predicate<Instance> cluster(Fields fields) {
        String cluster = fields.text("clusterName");
        return instance -> cluster.isEmpty() || cluster.equals(instance.cluster());
    }

    /** Those whose {@code state} is as the parameter says. */
    static <T> Predicate<T> state(Fields fields, String parameter, Predicate<T> state) {
        if (!fields.has(parameter)) return any -> true;
        return fields.bool(parameter, true) ? state : state.negate();
    }

    static Predicate<Instance> search(Fields fields) {
        Search search = new Search(fields.text("search"));
        return instance -> search.isEmpty()
                || search.matches(instance.endpoint().address())
                || search.matches(instance.cluster())
                || instance.metadata().toMap().entrySet().stream()
                        .anyMatch(entry -> search.matches(entry.getKey() + "=" + entry.getValue()));
    }
}
