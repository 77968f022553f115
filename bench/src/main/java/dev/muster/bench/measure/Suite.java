package dev.muster.bench.measure;

import dev.muster.bench.servers.Side;
import java.util.List;

/**
 * Rows that run against the same servers, in their order, and make one table.
 *
 * @param peers the peer with its defaults, then with other settings; none if Muster runs alone
 * @param musters Muster with its defaults, then with other settings
 */
public record Suite(String name, String title, int nodes, List<Side> peers, List<Side> musters, List<Row> rows) {
    public List<Side> peers(Row row) {
        return takingPart(peers, row);
    }

    public List<Side> musters(Row row) {
        return takingPart(musters, row);
    }

    private static List<Side> takingPart(List<Side> sides, Row row) {
        return row.variants() ? sides : sides.stream().limit(1).toList();
    }
}
