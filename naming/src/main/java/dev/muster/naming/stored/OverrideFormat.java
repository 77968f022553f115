package dev.muster.naming.stored;

import dev.muster.naming.InstanceOverride;
import dev.muster.naming.Metadata;
import dev.muster.naming.OverrideEdit;
import dev.muster.naming.OverrideEdit.Field;
import dev.muster.naming.format.Stored;
import java.util.Set;
import java.util.stream.Collectors;

/** Converts between edits of overrides and their stored messages. */
final class OverrideFormat {
    private OverrideFormat() {}

    /** The caller adds the targets. */
    static Stored.EditOverrides.Builder encode(OverrideEdit edit) {
        InstanceOverride values = edit.values();
        Stored.EditOverrides.Builder message = Stored.EditOverrides.newBuilder()
                .addAllClearedFields(
                        edit.clearedFields().stream().sorted().map(Field::name).toList())
                .addAllClearedKeys(edit.clearedKeys())
                .setMetadata(values.metadata().toBytes());
        if (values.weight() != null) message.setWeight(values.weight());
        if (values.enabled() != null) message.setEnabled(values.enabled());
        return message;
    }

    static OverrideEdit decode(Stored.EditOverrides message) {
        return new OverrideEdit(
                message.getClearedFieldsList().stream().map(Field::valueOf).collect(Collectors.toSet()),
                Set.copyOf(message.getClearedKeysList()),
                new InstanceOverride(
                        message.hasWeight() ? message.getWeight() : null,
                        message.hasEnabled() ? message.getEnabled() : null,
                        Metadata.fromBytes(message.getMetadata()),
                        0));
    }
}
