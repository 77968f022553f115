package dev.muster.fuzz;

import com.google.protobuf.ByteString;
import dev.muster.access.accounts.AccountMachine;
import dev.muster.config.embedded.ConfigMachine;
import dev.muster.consensus.StateMachine;
import dev.muster.consensus.group.AddressBook;
import dev.muster.etcd.store.EtcdMachine;
import dev.muster.locks.LockMachine;
import dev.muster.naming.Registry;
import dev.muster.naming.stored.NamingMachine;
import dev.muster.zookeeper.tree.TreeMachine;
import java.io.IOException;
import java.util.List;

/** The state machines of a node. */
public final class Machines {
    public static final List<Integer> IDS = List.of(AddressBook.ID, 10, 11, 12, 13, 14, 15);

    private Machines() {}

    public static StateMachine<?> empty(int id) {
        return switch (id) {
            case AddressBook.ID -> new AddressBook();
            case 10 -> new NamingMachine(new Registry(() -> 0, (service, count) -> {}, () -> Long.MAX_VALUE));
            case 11 -> new ConfigMachine((before, after) -> {});
            case 12 -> new AccountMachine();
            case 13 -> new LockMachine();
            case 14 -> new EtcdMachine();
            case 15 -> new TreeMachine();
            default -> throw new IllegalArgumentException("no machine has the id " + id);
        };
    }

    public static ByteString image(StateMachine<?> machine) throws IOException {
        ByteString.Output image = ByteString.newOutput();
        machine.capture().writeTo(image);
        return image.toByteString();
    }

    /** Whatever a client got into the state, a restart from a snapshot brings it back, and a backup of it restores. */
    public static void requireRestorable(StateMachine<?> machine) throws IOException {
        ByteString image = image(machine);
        StateMachine<?> restarted = empty(machine.id());
        restarted.restore(image.newInput());
        if (!image(restarted).equals(image))
            throw new AssertionError("a restart changes the state of machine " + machine.id());
        restarted.restoredFromBackup(1);
    }
}
