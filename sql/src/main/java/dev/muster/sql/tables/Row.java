package dev.muster.sql.tables;

import dev.muster.config.Config;
import dev.muster.config.ConfigKey;

/**
 * One row of a {@link VersionTable}.
 *
 * @param tenant as stored, which for the default namespace is empty or {@code public}
 * @param checksum its share of its key's {@link Tables#checksums}
 */
record Row(VersionTable table, ConfigKey key, String tenant, Config config, long checksum) {
    /** Whether it only repeats the row under the default namespace's other name. */
    boolean isMirror() {
        return config.author().user().equals(Tenancy.MIRROR_USER);
    }
}
