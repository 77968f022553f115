package dev.muster.bench.measure;

import dev.muster.bench.servers.Side;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that run against the same sides, and make one table.
 *
 * @param lowered the peer with its delays lowered, if it has any
 * @param variant Muster with other settings, which takes its turns with the rest and gets a table of its own
 */
public record Suite(
        List<Row> rows,
        Side peer,
        @Nullable Side lowered,
        Side muster,
        @Nullable Side variant) {
    public Suite(List<Row> rows, Side peer, @Nullable Side lowered, Side muster) {
        this(rows, peer, lowered, muster, null);
    }
}
