package dev.muster.sql.copy;

import dev.muster.config.ConfigKey;
import java.util.Collection;
import java.util.List;

/**
 * What to read again. It carries no values, so notices may be lost, repeated and overtaken.
 *
 * @param formal keys whose formal version may have changed
 * @param variants keys whose variants may have
 * @param check whether to look for all other changes too, such as those of namespaces and accounts
 */
public record Notice(Collection<ConfigKey> formal, Collection<ConfigKey> variants, boolean check) {
    public static final Notice CHECK = new Notice(List.of(), List.of(), true);

    public boolean isEmpty() {
        return formal.isEmpty() && variants.isEmpty() && !check;
    }
}
