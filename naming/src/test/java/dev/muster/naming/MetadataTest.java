package dev.muster.naming;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class MetadataTest {
    @Property(seed = "1", tries = 200)
    void anyMapComesBackAndOrderMakesNoDifference(
            @ForAll @Size(max = 20) Map<@StringLength(max = 40) String, @StringLength(max = 300) String> entries) {
        Metadata metadata = Metadata.of(entries);

        assertThat(Metadata.fromBytes(metadata.toBytes()).toMap()).isEqualTo(entries);
        assertThat(Metadata.of(new TreeMap<>(entries).descendingMap())).isEqualTo(metadata);
    }

    @Test
    void theLimitCountsBytesOfKeysAndValues() {
        assertThat(Metadata.of(Map.of("k", "v".repeat(65_535))).toMap().get("k"))
                .hasSize(65_535);
        assertThatThrownBy(() -> Metadata.of(Map.of("k", "é".repeat(32_768))))
                .hasMessage("metadata has 65537 bytes; the limit is 65536");
    }
}
