package dev.muster.naming.stored;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import dev.muster.consensus.Outcome;
import dev.muster.consensus.ReplicatedLog;
import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import dev.muster.naming.Registry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A node whose log applies each command as it is proposed. */
final class LoneNode implements ReplicatedLog {
    final Registry registry = new Registry(() -> 0, (service, size) -> {}, () -> Long.MAX_VALUE);
    final NamingMachine machine = new NamingMachine(registry);
    final StoredServices services = new StoredServices(this, machine, registry, () -> 50_000);
    /** Of each command so far. */
    final List<Integer> formats = new ArrayList<>();

    @Override
    public <R> CompletableFuture<Outcome<R>> propose(StateMachine<R> target, ByteString command) {
        formats.add(target.format(command));
        try {
            return completedFuture(new Outcome.Applied<>(target.apply(command, new Stamp(formats.size(), 0))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] bytes(StateMachine.Image image) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        image.writeTo(out);
        return out.toByteArray();
    }
}
