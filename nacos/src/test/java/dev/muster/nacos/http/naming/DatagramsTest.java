package dev.muster.nacos.http.naming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.nacos.wire.ServiceLists;
import dev.muster.naming.Endpoint;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceKey;
import dev.muster.naming.Naming;
import dev.muster.naming.ServiceName;
import java.util.List;
import org.junit.jupiter.api.Test;

class DatagramsTest {
    @Test
    void subscribersShareADatagramUntilTheServiceChanges() {
        try (Naming naming = new Naming(false, 1, () -> Long.MAX_VALUE)) {
            Datagrams datagrams = new Datagrams(naming, new ServiceLists(naming));
            ServiceLists.View view = new ServiceLists.View(new ServiceName("public", "G", "orders"), "", false);
            Datagrams.Datagram empty = datagrams.of(view);
            assertThat(datagrams.of(view)).isSameAs(empty);

            naming.connect()
                    .register(
                            view.service(),
                            List.of(Instance.bare(new InstanceKey(new Endpoint("127.0.0.1", 8001), "DEFAULT"))));

            Datagrams.Datagram changed = datagrams.of(view);
            assertThat(changed.id()).isNotEqualTo(empty.id());
            assertThat(changed.bytes().toStringUtf8()).contains("127.0.0.1#8001");
        }
    }
}
