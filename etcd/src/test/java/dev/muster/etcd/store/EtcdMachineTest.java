package dev.muster.etcd.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.muster.consensus.Stamp;
import dev.muster.etcd.api.DeleteRangeRequest;
import dev.muster.etcd.api.KeyValue;
import dev.muster.etcd.api.PutRequest;
import dev.muster.etcd.api.RangeRequest;
import dev.muster.etcd.api.RangeResponse;
import dev.muster.etcd.api.RequestOp;
import dev.muster.etcd.format.Stored;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EtcdMachineTest {
    private static final long QUOTA = 1 << 30;

    private static ByteString bytes(String text) {
        return ByteString.copyFromUtf8(text);
    }

    private static Stored.Command.Builder command() {
        return Stored.Command.newBuilder().setQuotaBytes(QUOTA);
    }

    private static Stored.Command.Builder put(String key, String value, long lease) {
        return command()
                .setOperation(RequestOp.newBuilder()
                        .setRequestPut(PutRequest.newBuilder()
                                .setKey(bytes(key))
                                .setValue(bytes(value))
                                .setLease(lease)));
    }

    private static Stored.Command.Builder delete(String key, String end) {
        return command()
                .setOperation(RequestOp.newBuilder()
                        .setRequestDeleteRange(DeleteRangeRequest.newBuilder()
                                .setKey(bytes(key))
                                .setRangeEnd(bytes(end))));
    }

    private static void apply(EtcdMachine machine, Stored.Command.Builder command) throws IOException {
        machine.apply(command.build().toByteString(), new Stamp(1, 0)).orThrow();
    }

    private static EtcdMachine copy(EtcdMachine machine) throws IOException {
        ByteArrayOutputStream image = new ByteArrayOutputStream();
        machine.capture().writeTo(image);
        EtcdMachine copy = new EtcdMachine(() -> {});
        copy.restore(new ByteArrayInputStream(image.toByteArray()));
        return copy;
    }

    /** The model keeps a whole copy of the keys for every revision. */
    @Property(seed = "1", tries = 12)
    void everyReadableRevisionMatchesAPlainModel(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Supplier<String> anyKey = () -> "k" + random.nextInt(40);
        EtcdMachine machine = new EtcdMachine(() -> {});
        List<TreeMap<String, KeyValue>> model = new ArrayList<>(List.of(new TreeMap<>(), new TreeMap<>()));
        int compacted = 1;
        boolean leased = false;
        for (int step = 0; step < 3000; step++) {
            int revision = model.size() - 1;
            TreeMap<String, KeyValue> next = new TreeMap<>(model.get(revision));
            int dice = random.nextInt(1000);
            String key = anyKey.get();
            if (dice < 700) {
                long lease = leased && random.nextBoolean() ? 7 : 0;
                KeyValue old = next.get(key);
                apply(machine, put(key, "v" + step, lease));
                next.put(
                        key,
                        KeyValue.newBuilder()
                                .setKey(bytes(key))
                                .setValue(bytes("v" + step))
                                .setLease(lease)
                                .setModRevision(revision + 1)
                                .setCreateRevision(old == null ? revision + 1 : old.getCreateRevision())
                                .setVersion(old == null ? 1 : old.getVersion() + 1)
                                .build());
            } else if (dice < 900) {
                apply(machine, delete(key, key + "5"));
                next.subMap(key, key + "5").clear();
            } else if (dice < 980) {
                apply(
                        machine,
                        leased
                                ? command().setRevoke(Stored.Revoke.newBuilder().setId(7))
                                : command().setGrant(Stored.Lease.newBuilder().setId(7)));
                next.values().removeIf(kept -> kept.getLease() == 7);
                leased = !leased;
            } else if (dice < 983 && compacted < revision) {
                compacted += 1 + random.nextInt(revision - compacted);
                apply(machine, command().setCompact(compacted));
            } else if (dice > 995) {
                long bytes = machine.space().bytes();
                machine = copy(machine);
                assertThat(machine.space().bytes()).isEqualTo(bytes);
            }
            if (!next.equals(model.get(revision))) model.add(next);
            assertThat(machine.space().revision()).isEqualTo(model.size() - 1);

            int asked = random.nextBoolean()
                    ? Math.max(compacted, model.size() - 1 - random.nextInt(5))
                    : compacted + random.nextInt(model.size() - compacted);
            String from = anyKey.get();
            boolean descending = random.nextBoolean();
            NavigableMap<String, KeyValue> range = model.get(asked).tailMap(from, true);
            RangeResponse.Builder found = Ranges.read(
                    machine.space(),
                    RangeRequest.newBuilder()
                            .setKey(bytes(from))
                            .setRangeEnd(bytes("\0"))
                            .setRevision(asked)
                            .setLimit(6)
                            .setSortOrder(descending ? RangeRequest.SortOrder.DESCEND : RangeRequest.SortOrder.NONE)
                            .build());
            assertThat(found.getKvsList())
                    .isEqualTo((descending ? range.descendingMap() : range)
                            .values().stream().limit(6).toList());
            assertThat(found.getCount()).isEqualTo(range.size());
            assertThat(found.getMore()).isEqualTo(range.size() > 6);
        }
    }

    @Test
    void aDeletionAtTheCompactedRevisionStaysInTheHistoryOfACopy() throws IOException {
        EtcdMachine machine = new EtcdMachine(() -> {});
        apply(machine, put("a", "1", 0));
        apply(machine, delete("a", ""));
        apply(machine, command().setCompact(3));

        History history = copy(machine).space().history();
        assertThat(history.after(history.positionOf(3)).isDeletion()).isTrue();
    }

    @Test
    void aFullStoreTakesDeletionsAndWritesAgainOnceCompacted() throws IOException {
        EtcdMachine machine = new EtcdMachine(() -> {});
        apply(machine, put("a", "x".repeat(1000), 0).setQuotaBytes(2000));
        assertThatThrownBy(() -> apply(machine, put("b", "x".repeat(1000), 0).setQuotaBytes(2000)))
                .hasMessageContaining("space exceeded");
        apply(machine, delete("a", "").setQuotaBytes(2000));
        apply(machine, put("small", "", 0).setQuotaBytes(2000));
        apply(machine, command().setCompact(4));
        apply(machine, put("b", "x".repeat(1000), 0).setQuotaBytes(2000));

        assertThat(machine.space().revision()).isEqualTo(5);
    }

    @Test
    void aRestoreMovesTheRevisionAheadAndCompacts() throws IOException {
        EtcdMachine machine = new EtcdMachine(() -> {});
        apply(machine, put("a", "1", 0));
        machine.restoredFromBackup(1_800_000_000_000L);

        assertThat(machine.space().compacted())
                .isEqualTo(machine.space().revision())
                .isEqualTo(1_800_000_000_000_000L);
        assertThat(Ranges.read(
                                copy(machine).space(),
                                RangeRequest.newBuilder().setKey(bytes("a")).build())
                        .getKvs(0)
                        .getModRevision())
                .isEqualTo(2);
    }
}
