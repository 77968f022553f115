package dev.muster.nacos.http.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.config.ConfigKey;
import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;

/**
 * One config in a 1.x long poll, and the version of it that the client holds.
 *
 * @param tenant as the client spelled it; empty if it left it out
 */
record PolledConfig(ConfigKey key, String tenant, String md5) {
    static final String PARAMETER = "Listening-Configs";

    private static final int MAX_CONFIGS = 10_000;
    private static final String FIELD_END = "\u0002";
    private static final String CONFIG_END = "\u0001";

    /** Reads data id, group, md5 and an optional tenant for each config. Bad input throws a {@link Refusal}. */
    static List<PolledConfig> parse(String text) {
        String[] items = text.split(CONFIG_END, MAX_CONFIGS + 2);
        if (items.length > MAX_CONFIGS + 1)
            throw Fault.INVALID.because("a long poll may name at most " + MAX_CONFIGS + " configs");
        List<PolledConfig> configs = new ArrayList<>(items.length);
        for (String item : items) {
            if (item.isBlank()) continue;
            String[] fields = item.split(FIELD_END, 5);
            if (fields.length < 3 || fields.length > 4) {
                throw Fields.invalid(
                        PARAMETER,
                        "dataId%02group%02md5[%02tenant]%01 for each config",
                        URLEncoder.encode(item, UTF_8));
            }
            String tenant = fields.length == 4 ? fields[3] : "";
            ConfigKey key = ConfigRequests.listenedKey(fields[0], fields[1], tenant);
            if (key != null) configs.add(new PolledConfig(key, tenant, fields[2]));
        }
        return configs;
    }

    /** The body that tells a client which configs have changed. */
    static String answer(List<PolledConfig> changed) {
        StringBuilder text = new StringBuilder();
        for (PolledConfig config : changed) {
            text.append(config.key.dataId()).append(FIELD_END).append(config.key.group());
            if (!config.tenant.isBlank()) text.append(FIELD_END).append(config.tenant);
            text.append(CONFIG_END);
        }
        return URLEncoder.encode(text.toString(), UTF_8);
    }
}
