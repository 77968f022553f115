package dev.muster.etcd.store;

import static dev.muster.etcd.store.Commands.apply;
import static dev.muster.etcd.store.Commands.bytes;
import static dev.muster.etcd.store.Commands.command;
import static dev.muster.etcd.store.Commands.copy;
import static dev.muster.etcd.store.Commands.delete;
import static dev.muster.etcd.store.Commands.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.muster.etcd.api.Compare;
import dev.muster.etcd.api.KeyValue;
import dev.muster.etcd.api.RangeRequest;
import dev.muster.etcd.api.RangeResponse;
import dev.muster.etcd.api.RequestOp;
import dev.muster.etcd.api.ResponseHeader;
import dev.muster.etcd.api.TxnRequest;
import dev.muster.etcd.format.Stored;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EtcdMachineTest {
    /** The model keeps a whole copy of the keys for every revision. */
    @Property(seed = "1", tries = 12)
    void everyReadableRevisionMatchesAPlainModel(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Supplier<String> anyKey = () -> "k" + random.nextInt(40);
        EtcdMachine machine = new EtcdMachine();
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
        EtcdMachine machine = new EtcdMachine();
        apply(machine, put("a", "1", 0));
        apply(machine, delete("a", ""));
        apply(machine, command().setCompact(3));

        History history = copy(machine).space().history();
        assertThat(history.after(history.positionOf(3)).isDeletion()).isTrue();
    }

    @Test
    void aFullStoreTakesDeletionsAndThenWritesAgain() throws IOException {
        EtcdMachine machine = new EtcdMachine();
        apply(machine, put("a", "x".repeat(1000), 0).setQuotaBytes(2500));
        assertThatThrownBy(() -> apply(machine, put("b", "x".repeat(1000), 0).setQuotaBytes(2500)))
                .hasMessage("etcdserver: mvcc: database space exceeded");
        assertThat(copy(machine).state().alarm()).isEqualTo(State.Alarm.FULL);
        apply(machine, delete("a", "").setQuotaBytes(2500));
        assertThat(machine.state().alarm()).isEqualTo(State.Alarm.NONE);
        apply(machine, put("b", "x".repeat(1000), 0).setQuotaBytes(2500));

        assertThat(machine.space().revision()).isEqualTo(4);
    }

    @Test
    void historyGivesWayToTheQuotaInTheSameWayOnEveryReplica() throws IOException {
        EtcdMachine machine = new EtcdMachine();
        for (int i = 0; i < 1000; i++) {
            EtcdMachine restarted = copy(machine);
            Stored.Command.Builder put =
                    put("k" + i % 7, "x".repeat(i % 300), 0).setQuotaBytes(20_000);
            apply(machine, put);
            apply(restarted, put);
            KeySpace space = machine.space();
            assertThat(space.bytes()).isLessThanOrEqualTo(20_000);
            assertThat(space.revision() - space.compacted()).isGreaterThan(Math.min(i, 15));
            assertThat(restarted.space().compacted()).isEqualTo(space.compacted());
            assertThat(Ranges.hash(restarted.space(), space.revision() - 1))
                    .isEqualTo(Ranges.hash(space, space.revision() - 1));
        }
    }

    @Test
    void comparisonsCannotWalkTheStoreWithoutEnd() throws IOException {
        EtcdMachine machine = new EtcdMachine();
        for (int i = 0; i < 10_000; i++) apply(machine, put("k" + i, "", 0));
        TxnRequest.Builder txn = TxnRequest.newBuilder();
        for (int i = 0; i < 128; i++)
            txn.addCompare(Compare.newBuilder()
                    .setKey(bytes("k"))
                    .setRangeEnd(bytes("l"))
                    .setVersion(1));

        assertThatThrownBy(() -> apply(
                        machine, command().setOperation(RequestOp.newBuilder().setRequestTxn(txn))))
                .hasMessageContaining("split it");
    }

    @Test
    void aRestoreMovesTheRevisionAheadAndCompacts() throws IOException {
        EtcdMachine machine = new EtcdMachine();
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

    @Test
    void thePartsOfARangeMergeIntoItsAnswer() throws IOException {
        EtcdMachine machine = new EtcdMachine();
        for (int i = 0; i < 2000; i++) apply(machine, put("k" + i, "x".repeat(300), 0));
        RangeRequest range = RangeRequest.newBuilder()
                .setKey(bytes("k"))
                .setRangeEnd(bytes("l"))
                .setLimit(1900)
                .build();
        ResponseHeader header = ResponseHeader.newBuilder().setRevision(7).build();
        List<ByteString> parts = Ranges.readInParts(machine.space(), range, header).stream()
                .map(part -> part.get().toByteString())
                .toList();
        assertThat(parts).hasSize(4);
        assertThat(RangeResponse.parseFrom(ByteString.copyFrom(parts)))
                .isEqualTo(Ranges.read(machine.space(), range).setHeader(header).build());
    }

    @Test
    void everNewKeysAndLeasesLeaveNothingOnceCompacted() throws IOException {
        EtcdMachine machine = new EtcdMachine();
        for (int lease = 1; lease <= 20; lease++) {
            apply(machine, command().setGrant(Stored.Lease.newBuilder().setId(lease)));
            for (int i = 0; i < 200; i++) apply(machine, put(i + "/" + lease, "v", lease));
        }
        apply(machine, delete("1", "2"));
        assertThat(machine.space().leases().get(3L).keys().size()).isEqualTo(89);
        for (int lease = 1; lease <= 20; lease++)
            apply(machine, command().setRevoke(Stored.Revoke.newBuilder().setId(lease)));
        apply(machine, put("last", "", 0));
        apply(machine, command().setCompact(machine.space().revision()));
        KeySpace space = machine.space();
        assertThat(space.leases()).isEmpty();
        assertThat(space.deleted().all()).isEmpty();
        assertThat(space.live().all()).hasSize(1);
        assertThat(space.bytes()).isEqualTo("last".length() + 2 * Version.OVERHEAD_BYTES);
    }

    @Test
    void usersAndRolesTakeEightMebibytesAtMost() throws IOException {
        EtcdMachine machine = new EtcdMachine();
        Function<Integer, Stored.Command.Builder> role = number ->
                command().setAccount(Stored.AccountChange.newBuilder().setAddRole(number + "x".repeat(1 << 20)));
        for (int i = 0; i < 7; i++) apply(machine, role.apply(i));
        assertThatThrownBy(() -> apply(machine, role.apply(7))).hasMessageContaining("8388608 bytes in all");
        assertThat(machine.state().accounts().roles().size()).isEqualTo(7);
    }
}
