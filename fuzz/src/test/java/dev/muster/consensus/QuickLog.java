package dev.muster.consensus;

import dev.muster.consensus.store.Disk;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/** The real log, less the wait for the disk. */
public final class QuickLog {
    public static final Disk DISK = new Disk() {
        @Override
        protected void sync(FileChannel file) {}
    };

    private QuickLog() {}

    public static LogNode open(Path folder, List<StateMachine<?>> machines) throws IOException {
        return LogNode.open(folder, machines, LogOptions.defaults().withEngine(EngineKind.ZAB), null, DISK);
    }
}
