package dev.muster.consensus.core;

import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import dev.muster.consensus.proto.Batch;
import dev.muster.consensus.proto.Command;
import dev.muster.consensus.proto.Origin;
import dev.muster.consensus.proto.Progress;
import dev.muster.consensus.store.SnapshotInput;
import dev.muster.consensus.store.SnapshotOutput;
import dev.muster.consensus.store.StorageException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs committed batches through the state machines, each batch once however often it was logged. One thread at a
 * time: the opening thread, then the engine's.
 */
public final class Applier {
    static final int BATCH_VERSION = 1;
    /** Stands for the result of a command that was meant for another epoch. */
    static final Object VOID = new Object();

    public static final int PROGRESS_SECTION = 1;

    /** A run is forgotten once this many others have written after it, long after its last retry. */
    private static final int REMEMBERED_RUNS = 1024;

    private final Map<Integer, StateMachine<?>> machines = new TreeMap<>();
    private final Map<Long, Long> sequencesByRun = new LinkedHashMap<>();
    private final Path folder;
    private long commands;
    private long timeMs;

    public Applier(List<StateMachine<?>> all, Path folder) {
        this.folder = folder;
        for (StateMachine<?> machine : all) {
            if (machine.id() <= PROGRESS_SECTION || machines.put(machine.id(), machine) != null) {
                throw new IllegalArgumentException("state machine id " + machine.id() + " is taken");
            }
        }
    }

    /** Any thread. */
    boolean runs(StateMachine<?> machine) {
        return machine.equals(machines.get(machine.id()));
    }

    long commands() {
        return commands;
    }

    /** Returns a result for each command, or null if the batch was applied before or overtaken. */
    @Nullable
    List<Object> apply(Batch batch, long term) throws IOException {
        if (batch.getVersion() > BATCH_VERSION) {
            throw StorageException.newer(folder, "an entry of version " + batch.getVersion());
        }
        if (batch.getSequence() <= sequencesByRun.getOrDefault(batch.getRun(), 0L)) return null;
        sequencesByRun.remove(batch.getRun());
        sequencesByRun.put(batch.getRun(), batch.getSequence());
        if (sequencesByRun.size() > REMEMBERED_RUNS) {
            sequencesByRun.remove(sequencesByRun.keySet().iterator().next());
        }
        timeMs = Math.max(timeMs, batch.getTimeMs());

        List<Object> results = new ArrayList<>(batch.getCommandsCount());
        for (Command command : batch.getCommandsList()) {
            boolean isVoid = command.getEpoch() != 0 && command.getEpoch() != term;
            results.add(
                    isVoid
                            ? VOID
                            : machine(command.getMachine()).apply(command.getBody(), new Stamp(++commands, timeMs)));
        }

        return results;
    }

    private StateMachine<?> machine(int id) throws StorageException {
        StateMachine<?> machine = machines.get(id);
        if (machine == null) throw StorageException.newer(folder, "data of state machine " + id);
        return machine;
    }

    Progress progress() {
        Progress.Builder progress = Progress.newBuilder().setCommands(commands).setTimeMs(timeMs);
        sequencesByRun.forEach((run, sequence) ->
                progress.addOrigins(Origin.newBuilder().setRun(run).setSequence(sequence)));
        return progress.build();
    }

    Map<Integer, SnapshotOutput.Section> capture() {
        Map<Integer, SnapshotOutput.Section> sections = new TreeMap<>();
        sections.put(PROGRESS_SECTION, progress()::writeTo);
        machines.forEach((id, machine) -> sections.put(id, machine.capture()::writeTo));
        return sections;
    }

    /** A machine with no section is newer than the snapshot, so it has had no command yet and stays as it is. */
    void restore(SnapshotInput snapshot) throws IOException {
        snapshot.readSections((id, section) -> {
            if (id == PROGRESS_SECTION) restore(Progress.parseFrom(section));
            else machine(id).restore(section);
        });
        long restoredMs = snapshot.header().getRestoredMs();
        if (restoredMs != 0) machines.values().forEach(machine -> machine.restoredFromBackup(restoredMs));
    }

    private void restore(Progress progress) {
        commands = progress.getCommands();
        timeMs = progress.getTimeMs();
        sequencesByRun.clear();
        for (Origin origin : progress.getOriginsList()) sequencesByRun.put(origin.getRun(), origin.getSequence());
    }
}
