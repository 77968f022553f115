package dev.muster.nacos.http.archive;

import com.google.protobuf.ByteString;
import dev.muster.config.Attributes;
import dev.muster.config.Config;
import java.util.HashMap;
import java.util.Map;

/**
 * A config in an archive, or on its way to be cloned. It is not checked yet.
 *
 * @param attributes under the names of the parameters of a publish, which are also those of the metadata file
 */
record Item(String group, String dataId, ByteString content, Map<String, String> attributes) {
    static Item of(String group, String dataId, Config config) {
        Attributes given = config.attributes();
        Map<String, String> attributes = new HashMap<>(Map.of(
                // Nacos refuses an archive with an entry that has no type.
                "type", given.type().isEmpty() ? "text" : given.type(),
                "desc", given.description(),
                "appName", given.appName(),
                "configTags", given.tags(),
                "use", given.use(),
                "effect", given.effect(),
                "schema", given.schema(),
                "encryptedDataKey", given.encryptedDataKey()));
        attributes.values().removeIf(String::isEmpty);
        return new Item(group, dataId, config.content(), Map.copyOf(attributes));
    }

    String path() {
        return group + "/" + dataId;
    }
}
