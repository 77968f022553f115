package dev.muster.sql.tables;

import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.Versions;
import java.util.ArrayList;
import java.util.List;

/** The rows that one reading found for a key. */
public final class KeyRows {
    private final ConfigKey key;
    private final Tenancy tenancy;
    /** In the order of their tables. */
    private final List<Row> rows = new ArrayList<>(2);

    KeyRows(ConfigKey key, Tenancy tenancy) {
        this.key = key;
        this.tenancy = tenancy;
    }

    public Versions versions() {
        Versions versions = new Versions(key, null, List.of());
        for (Row row : rows) {
            String name = row.config().grayName();
            if (versions.named(name) != null) continue;
            Config served = tenancy.served(twins(row.table(), name));
            if (served != null) versions = versions.with(name, served);
        }
        return versions;
    }

    /** Zero if there are no rows. */
    public long checksum() {
        long sum = 0;
        for (Row row : rows) sum += row.checksum();
        return sum;
    }

    /** A variant without a name, which only an edit by hand makes, would pass for the formal version. */
    void add(Row row) {
        Config config = row.config();
        if (config.gray() == null || !config.grayName().isEmpty()) rows.add(row);
    }

    List<Row> all() {
        return rows;
    }

    List<Row> twins(VersionTable table, String grayName) {
        List<Row> twins = new ArrayList<>(2);
        for (Row row : rows) if (row.table() == table && row.config().grayName().equals(grayName)) twins.add(row);
        return twins;
    }
}
