package dev.muster.naming;

import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How often an instance beats, and after how much silence it is unhealthy and then removed. */
public record HeartbeatTiming(long intervalMs, long unhealthyMs, long removeMs) {
    public static final HeartbeatTiming DEFAULT = new HeartbeatTiming(5_000, 15_000, 30_000);

    private static final String INTERVAL = "preserved.heart.beat.interval";
    private static final String UNHEALTHY = "preserved.heart.beat.timeout";
    private static final String REMOVE = "preserved.ip.delete.timeout";
    private static final Pattern MILLISECONDS = Pattern.compile("\\d{1,15}");

    /** The defaults, with the overrides in an instance's metadata. As in the clients, only digits override. */
    public static HeartbeatTiming of(Map<String, String> metadata) {
        HeartbeatTiming timing = new HeartbeatTiming(
                parse(metadata.get(INTERVAL), DEFAULT.intervalMs),
                parse(metadata.get(UNHEALTHY), DEFAULT.unhealthyMs),
                parse(metadata.get(REMOVE), DEFAULT.removeMs));
        return timing.equals(DEFAULT) ? DEFAULT : timing;
    }

    /** Throws {@link NamingException} if an instance that beats on time would still expire. */
    public HeartbeatTiming checked() {
        if (unhealthyMs >= intervalMs && removeMs >= intervalMs) return this;
        throw NamingException.invalid("%s (%d) must not exceed %s (%d) or %s (%d)"
                .formatted(INTERVAL, intervalMs, UNHEALTHY, unhealthyMs, REMOVE, removeMs));
    }

    private static long parse(@Nullable String text, long fallback) {
        return text != null && MILLISECONDS.matcher(text).matches() ? Long.parseLong(text) : fallback;
    }
}
