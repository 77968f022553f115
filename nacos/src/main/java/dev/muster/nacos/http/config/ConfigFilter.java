package dev.muster.nacos.http.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import dev.muster.access.rights.Glob;
import dev.muster.config.Attributes;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.Fields;
import java.util.Arrays;
import java.util.Collections;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The conditions of a search. One that is not given lets everything through. Any thread. */
public final class ConfigFilter {
    private static final int MAX_PATTERN = 300;
    private static final int MAX_LIST = 4096;

    private final Predicate<String> dataId;
    private final Predicate<String> group;
    private final @Nullable Glob content;
    private final String appName;
    private final Set<String> tags;
    private final Set<String> types;

    /** With {@code blur}, a star in the data id or group stands for any text. */
    public ConfigFilter(Fields fields, Api api, boolean blur) {
        dataId = name(ConfigRequests.bounded(fields, "dataId", MAX_PATTERN), blur);
        group = name(ConfigRequests.bounded(fields, api.configGroup(), MAX_PATTERN), blur);
        String text = ConfigRequests.bounded(fields, either(fields, "configDetail", "config_detail"), MAX_PATTERN);
        content = text.isEmpty() ? null : new Glob("*" + bytes(ByteString.copyFromUtf8(text)) + "*");
        appName = fields.text("appName");
        tags = items(ConfigRequests.bounded(fields, either(fields, "configTags", "config_tags"), MAX_LIST));
        types = items(ConfigRequests.bounded(fields, either(fields, "type", "types"), MAX_LIST)
                .toLowerCase(Locale.ROOT));
    }

    public boolean matches(ConfigKey key, Config config) {
        Attributes attributes = config.attributes();
        return dataId.test(key.dataId())
                && group.test(key.group())
                && (appName.isEmpty() || appName.equals(attributes.appName()))
                && (types.isEmpty() || types.contains(attributes.type()))
                && (tags.isEmpty() || !Collections.disjoint(tags, items(attributes.tags())))
                && (content == null || content.matches(bytes(config.content())));
    }

    private static String either(Fields fields, String name, String older) {
        return fields.has(name) ? name : older;
    }

    private static Predicate<String> name(String pattern, boolean blur) {
        if (pattern.isEmpty()) return any -> true;
        return blur ? new Glob(pattern)::matches : pattern::equals;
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
