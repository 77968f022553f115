package dev.muster.config.embedded;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import dev.muster.config.ConfigListeners;
import dev.muster.config.ConfigStore;
import dev.muster.consensus.LogOptions;
import dev.muster.consensus.Outcome;
import dev.muster.consensus.ReplicatedLog;
import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** An embedded store whose log applies each command as it is proposed. */
public final class LoneNode implements ReplicatedLog {
    final ConfigMachine machine;
    final ConfigStore store;
    final List<ByteString> commands = new ArrayList<>();
    long timeMs = System.currentTimeMillis();
    long roomBytes = Long.MAX_VALUE;
    long freeBytes;
    boolean behind;

    LoneNode(ConfigListeners listeners, StoreLimits limits) {
        machine = new ConfigMachine(listeners::changed);
        store = new EmbeddedConfigStore(this, machine, limits, () -> roomBytes, () -> freeBytes);
    }

    LoneNode(ConfigListeners listeners) {
        this(listeners, StoreLimits.of(1 << 30, 1 << 30));
    }

    public static ConfigStore emptyStore(ConfigListeners listeners) {
        return new LoneNode(listeners).store;
    }

    @Override
    public <R> CompletableFuture<Outcome<R>> propose(StateMachine<R> target, ByteString command) {
        if (command.size() > LogOptions.MAX_COMMAND_BYTES) return completedFuture(new Outcome.Refused<>("too large"));
        commands.add(command);
        try {
            return completedFuture(new Outcome.Applied<>(target.apply(command, new Stamp(1, timeMs))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean isBehind() {
        return behind;
    }
}
