package dev.muster.sql.copy;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * How far the history has been followed. An id is taken before its transaction commits, so one that was skipped may still
 * appear; one that was rolled back never does. A gap is therefore watched for a while, and then left to the comparison.
 */
final class HistoryCursor {
    static final int MAX_GAPS = 500;
    static final long GAP_NANOS = TimeUnit.MINUTES.toNanos(1);

    private record Gap(long last, long sinceNanos) {}

    private final TreeMap<Long, Gap> gaps = new TreeMap<>();
    private long last;

    HistoryCursor(long last) {
        this.last = last;
    }

    long last() {
        return last;
    }

    /** The first and last id of each gap that is still watched. */
    Map<Long, Long> gaps(long nowNanos) {
        gaps.values().removeIf(gap -> nowNanos - gap.sinceNanos > GAP_NANOS);
        Map<Long, Long> ranges = new LinkedHashMap<>();
        gaps.forEach((first, gap) -> ranges.put(first, gap.last));
        return ranges;
    }

    void saw(long id, long nowNanos) {
        if (id > last) {
            add(last + 1, new Gap(id - 1, nowNanos));
            last = id;
            return;
        }
        Map.Entry<Long, Gap> around = gaps.floorEntry(id);
        if (around == null || around.getValue().last < id) return;
        gaps.remove(around.getKey());
        add(around.getKey(), new Gap(id - 1, around.getValue().sinceNanos));
        add(id + 1, around.getValue());
    }

    private void add(long first, Gap gap) {
        if (first <= gap.last) gaps.put(first, gap);
        if (gaps.size() > MAX_GAPS) gaps.pollFirstEntry();
    }
}
