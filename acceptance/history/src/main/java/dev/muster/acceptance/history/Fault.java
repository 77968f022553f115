package dev.muster.acceptance.history;

import dev.muster.acceptance.harness.Node;
import java.io.IOException;

/** One way to harm a whole cluster. The {@link Nemesis} then heals cuts and starts the dead; the fault undoes the rest. */
public record Fault(String name, Harm harm) {
    public interface Harm {
        void cause(Nemesis nemesis, Node leader, Node follower) throws IOException, InterruptedException;
    }
}
