package dev.muster.etcd.store;

import static dev.muster.etcd.store.Commands.apply;
import static dev.muster.etcd.store.Commands.bytes;
import static dev.muster.etcd.store.Commands.command;
import static dev.muster.etcd.store.Commands.copy;
import static dev.muster.etcd.store.Commands.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.etcd.api.KeyValue;
import dev.muster.etcd.api.LeaseGrantRequest;
import dev.muster.etcd.api.LoadRequest;
import dev.muster.etcd.format.Stored;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ImportTest {
    private static Stored.Command.Builder part(long id, int number, boolean last, String key) {
        return command()
                .setLoad(LoadRequest.newBuilder()
                        .setId(id)
                        .setPart(number)
                        .setLast(last)
                        .setRevision(90)
                        .addLeases(LeaseGrantRequest.newBuilder().setID(7).setTTL(30))
                        .addKvs(KeyValue.newBuilder()
                                .setKey(bytes(key))
                                .setCreateRevision(5)
                                .setModRevision(80)
                                .setVersion(3)
                                .setLease(7)));
    }

    @Test
    void partsAppearTogetherAndMayBeRepeated() throws IOException {
        EtcdMachine first = new EtcdMachine();
        apply(first, part(1, 0, false, "abandoned"));
        apply(first, part(2, 0, false, "a"));
        apply(first, part(2, 0, false, "a"));
        assertThat(first.space().live().all()).isEmpty();
        EtcdMachine machine = copy(first);
        assertThatThrownBy(() -> apply(machine, part(1, 1, true, "b"))).hasMessageContaining("overtaken");
        assertThatThrownBy(() -> apply(machine, part(2, 2, true, "b"))).hasMessageContaining("left out");
        apply(machine, part(2, 1, true, "b"));
        apply(machine, part(2, 1, true, "b"));

        assertThat(machine.space().revision())
                .isEqualTo(machine.space().compacted())
                .isEqualTo(91);
        assertThat(machine.space().live().all())
                .extracting(Version::modRevision)
                .containsExactly(80L, 80L);
        apply(machine, command().setRevoke(Stored.Revoke.newBuilder().setId(7)));
        assertThat(machine.space().live().all()).isEmpty();
    }

    @Test
    void aWriteMeanwhileIsKeptAndEndsTheImport() throws IOException {
        EtcdMachine machine = new EtcdMachine();
        apply(machine, part(1, 0, false, "a"));
        apply(machine, put("mine", "1", 0));

        assertThatThrownBy(() -> apply(machine, part(1, 1, true, "b"))).hasMessageContaining("not empty");
        assertThat(machine.space().live().all()).extracting(Version::key).containsExactly(bytes("mine"));
    }
}
