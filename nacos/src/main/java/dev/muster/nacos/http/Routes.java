package dev.muster.nacos.http;

import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Refusal;
import io.vertx.core.http.HttpMethod;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The table of routes, by exact path below the context path. */
final class Routes {
    /** May throw to refuse the request. */
    interface Route {
        void serve(Request request, Response response);
    }

    private final Map<String, Map<String, Route>> byPath = new HashMap<>();

    Routes add(HttpMethod method, Route route, String... paths) {
        for (String path : paths)
            byPath.computeIfAbsent(path, same -> new TreeMap<>()).put(method.name(), route);
        return this;
    }

    /** Throws a {@link Refusal} if there is no such route. */
    Route find(HttpMethod method, String path) {
        Map<String, Route> byMethod = byPath.get(path);
        if (byMethod == null) throw Fault.NOT_FOUND.because("Muster has no route " + Refusal.quote(path));
        Route route = byMethod.get((method.equals(HttpMethod.HEAD) ? HttpMethod.GET : method).name());
        if (route == null)
            throw Fault.WRONG_METHOD.because(path + " takes only " + String.join(", ", byMethod.keySet()));
        return route;
    }
}
