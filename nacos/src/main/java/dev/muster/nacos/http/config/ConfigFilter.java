package dev.muster.nacos.http.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import dev.muster.config.Attributes;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.Fields;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The conditions of a search. One that is not given lets everything through. Any thread. */
public final class ConfigFilter {
    private static final int MAX_PATTERN = 256;
    private static final int MAX_LIST = 4096;

    private final List<String> dataId;
    private final List<String> group;
    private final List<String> content;
    private final String appName;
    private final Set<String> tags;
    private final Set<String> types;

    /** With {@code blur}, a star in the data id or group stands for any text. */
    public ConfigFilter(Fields fields, Api api, boolean blur) {
        dataId = pieces(ConfigRequests.bounded(fields, "dataId", MAX_PATTERN + 2), blur);
        group = pieces(ConfigRequests.bounded(fields, api.configGroup(), MAX_PATTERN), blur);
        String text = ConfigRequests.bounded(fields, either(fields, "configDetail", "config_detail"), MAX_PATTERN);
        content = pieces(text.isEmpty() ? "" : "*" + bytes(ByteString.copyFromUtf8(text)) + "*", true);
        appName = fields.text("appName");
        tags = items(ConfigRequests.bounded(fields, either(fields, "configTags", "config_tags"), MAX_LIST));
        types = items(ConfigRequests.bounded(fields, either(fields, "type", "types"), MAX_LIST)
                .toLowerCase(Locale.ROOT));
    }

    public boolean matches(ConfigKey key, Config config) {
        Attributes attributes = config.attributes();
        return fits(dataId, key.dataId())
                && fits(group, key.group())
                && (appName.isEmpty() || appName.equals(attributes.appName()))
                && (types.isEmpty() || types.contains(attributes.type()))
                && (tags.isEmpty() || !Collections.disjoint(tags, items(attributes.tags())))
                && (content.isEmpty() || fits(content, bytes(config.content())));
    }

    private static String either(Fields fields, String name, String older) {
        return fields.has(name) ? name : older;
    }

    /** What lies between the stars. */
    private static List<String> pieces(String pattern, boolean stars) {
        if (pattern.isEmpty()) return List.of();
        return stars ? List.of(pattern.split("\\*", -1)) : List.of(pattern);
    }

    private static boolean fits(List<String> pieces, String text) {
        int last = pieces.size() - 1;
        if (last <= 0) return pieces.isEmpty() || pieces.get(0).equals(text);
        if (!text.startsWith(pieces.get(0))) return false;
        int at = pieces.get(0).length();
        for (int i = 1; i < last; i++) {
            at = text.indexOf(pieces.get(i), at);
            if (at < 0) return false;
            at += pieces.get(i).length();
        }
        return text.length() - at >= pieces.get(last).length() && text.endsWith(pieces.get(last));
    }

    /** One character for each byte: UTF-8 can be searched as it is, and this copy is far quicker than decoding it. */
    private static String bytes(ByteString utf8) {
        return utf8.toString(ISO_8859_1);
    }

    private static Set<String> items(String list) {
        return Arrays.stream(list.split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .collect(Collectors.toSet());
    }
}
