package dev.muster.nacos.http;

import dev.muster.nacos.wire.Audits;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Refusal;
import dev.muster.nacos.wire.Traffic;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The table of routes, by path below the context path. A path that ends in a star takes what is below it and has no route. */
public final class Routes {
    /** May throw to refuse the request. */
    public interface Route {
        void serve(Request request, Response response);
    }

    /**
     * One operation.
     *
     * @param selector the parameter that picks it among those of its path and method; empty for the plain one
     */
    public record Entry(
            String name,
            String selector,
            Guard<Request> guard,
            boolean audited,
            Route route,
            Traffic.Operation traffic) {
        private boolean isSelectedBy(Fields fields) {
            int joint = selector.indexOf('=');
            return joint < 0
                    ? !fields.text(selector, "false").equalsIgnoreCase("false")
                    : fields.text(selector.substring(0, joint)).equalsIgnoreCase(selector.substring(joint + 1));
        }
    }

    /** The operations of one path and method. */
    static final class Choice {
        private final List<Entry> entries = new ArrayList<>();
        private boolean takesFile;

        boolean takesFile() {
            return takesFile;
        }

        Entry pick(Fields fields) {
            Entry plain = null;
            for (Entry entry : entries) {
                if (entry.selector.isEmpty()) plain = entry;
                else if (entry.isSelectedBy(fields)) return entry;
            }
            if (plain == null) throw Fields.missing(entries.get(0).selector);
            return plain;
        }
    }

    private final Traffic traffic;
    private final Map<String, Map<String, Choice>> byPath = new HashMap<>();
    private final List<String> prefixes = new ArrayList<>();

    Routes(Traffic traffic) {
        this.traffic = traffic;
    }

    public Routes add(HttpMethod method, Guard<Request> guard, Route route, String... paths) {
        return addWhen("", method, guard, route, paths);
    }

    /** For the v1 paths where a parameter with any value but {@code false} asks for another operation. A selector such as {@code name=value} asks for that value. */
    public Routes addWhen(String selector, HttpMethod method, Guard<Request> guard, Route route, String... paths) {
        for (String path : paths) {
            String name = method + " " + path + (selector.isEmpty() ? "" : "?" + selector);
            List<Entry> entries = choice(method, path).entries;
            if (entries.stream().anyMatch(entry -> entry.selector.equals(selector)))
                throw new IllegalStateException(name + " has two routes");
            entries.add(new Entry(name, selector, guard, Audits.covers(name, guard), route, traffic.operation(name)));
        }
        return this;
    }

    /** Lets a POST to these paths bring one file in a multipart form: see {@link Request#file}. */
    public Routes takeFile(String... paths) {
        for (String path : paths) choice(HttpMethod.POST, path).takesFile = true;
        return this;
    }

    /** Throws a {@link Refusal} if there is no such route. */
    Choice find(HttpMethod method, String path) {
        Map<String, Choice> byMethod = byPath.get(path);
        for (int at = 0; byMethod == null && at < prefixes.size(); at++) {
            if (path.startsWith(prefixes.get(at))) byMethod = byPath.get(prefixes.get(at) + "*");
        }
        if (byMethod == null) throw Fault.NOT_FOUND.because("Muster has no route " + Refusal.quote(path));
        Choice choice = byMethod.get((method.equals(HttpMethod.HEAD) ? HttpMethod.GET : method).name());
        if (choice == null)
            throw Fault.WRONG_METHOD.because(path + " takes only " + String.join(", ", byMethod.keySet()));
        return choice;
    }

    public List<Entry> entries() {
        return byPath.values().stream()
                .flatMap(byMethod -> byMethod.values().stream())
                .flatMap(choice -> choice.entries.stream())
                .toList();
    }

    private Choice choice(HttpMethod method, String path) {
        if (path.endsWith("/*") && !byPath.containsKey(path)) prefixes.add(path.substring(0, path.length() - 1));
        return byPath.computeIfAbsent(path, same -> new TreeMap<>())
                .computeIfAbsent(method.name(), same -> new Choice());
    }
}
