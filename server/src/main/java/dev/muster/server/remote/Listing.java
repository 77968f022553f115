package dev.muster.server.remote;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A route that answers in pages.
 *
 * @param total the member of a page that says how many items there are in all
 * @param items the member that holds this page's
 * @param identity the members that tell one item from another
 */
public record Listing(String path, String total, String items, List<String> identity) {
    public static final Listing CONFIGS = usual("/v3/admin/cs/config/list", "groupName", "dataId");
    public static final Listing SERVICES = usual("/v3/admin/ns/service/list", "groupName", "name");

    private static final int PAGE_SIZE = 500;
    private static final int ATTEMPTS = 3;

    public static Listing usual(String path, String... identity) {
        return new Listing(path, "totalCount", "pageItems", List.of(identity));
    }

    /** The objects in an array member; none if it is absent. */
    public static List<JsonObject> objects(JsonObject parent, String name) {
        if (!(parent.getValue(name) instanceof JsonArray array)) return List.of();
        return IntStream.range(0, array.size()).mapToObj(array::getJsonObject).toList();
    }

    /** Every item. Pages shift when the list changes between them, so it is read again if it did. Blocks. */
    public List<JsonObject> read(NacosClient client, Map<String, ?> filter) throws IOException {
        Map<String, Object> parameters = new HashMap<>(filter);
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Map<List<String>, JsonObject> found = new LinkedHashMap<>();
            int expected = -1;
            int rows = 0;
            boolean steady = true;
            for (int number = 1; rows != expected; number++) {
                parameters.putAll(Map.of("pageNo", number, "pageSize", PAGE_SIZE));
                JsonObject answer = client.get(path, parameters);
                JsonObject page = answer.getJsonObject("data", answer);
                List<JsonObject> objects = objects(page, items);
                int stated = page.getInteger(total, 0);
                int before = found.size();
                objects.forEach(item -> found.put(identify(item), item));
                rows += objects.size();
                steady = (expected < 0 || stated == expected)
                        && found.size() == before + objects.size()
                        && (rows == stated || (rows < stated && !objects.isEmpty()));
                expected = stated;
                if (!steady) break;
            }
            if (steady) return List.copyOf(found.values());
        }
        throw new IOException("the list at " + client + path + " keeps changing while it is read; try again");
    }

    private List<String> identify(JsonObject item) {
        return identity.stream()
                .map(name -> String.valueOf(item.getValue(name)))
                .toList();
    }
}
