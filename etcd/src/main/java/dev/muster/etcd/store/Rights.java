package dev.muster.etcd.store;

import dev.muster.etcd.api.Permission;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The keys that a user may read, or write. Ranges that touch count as one, whichever roles they come from. Immutable. */
final class Rights {
    /** From the first key of each run to the span that ends it. */
    private final NavigableMap<byte[], Span> runs = new TreeMap<>(Span.ORDER);

    Rights(List<Permission> permissions, Permission.Type wanted) {
        List<Span> spans = permissions.stream()
                .filter(given -> given.getPermType() == wanted || given.getPermType() == Permission.Type.READWRITE)
                .map(given -> new Span(given.getKey(), given.getRangeEnd()))
                .sorted(Span::compareStarts)
                .toList();
        for (Span span : spans) {
            Map.Entry<byte[], Span> last = runs.lastEntry();
            if (last == null || endsBefore(last.getValue(), span.from)) runs.put(span.from, span);
            else if (Span.compareEnds(span, last.getValue()) > 0) runs.put(last.getKey(), span);
        }
    }

    boolean covers(Span span) {
        Map.Entry<byte[], Span> run = runs.floorEntry(span.from);
        return run != null && !endsBefore(run.getValue(), span.from) && Span.compareEnds(run.getValue(), span) >= 0;
    }

    /** Looks at one key in each run, however many there are. */
    boolean covers(Keys keys) {
        List<Version> all = keys.all();
        for (int at = 0; at < all.size(); ) {
            Version version = all.get(at);
            Map.Entry<byte[], Span> run = runs.floorEntry(version.key);
            if (run == null || !run.getValue().endsAfter(version)) return false;
            byte[] end = run.getValue().to;
            at = end == null ? all.size() : keys.rank(end);
        }
        return true;
    }

    private static boolean endsBefore(Span span, byte[] key) {
        return span.to != null && Span.ORDER.compare(span.to, key) < 0;
    }
}
