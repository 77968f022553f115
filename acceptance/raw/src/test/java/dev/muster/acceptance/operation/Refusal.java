package dev.muster.acceptance.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Program;
import java.io.IOException;

final class Refusal {
    private Refusal() {}

    /** Launches a server that must refuse to start, and returns the one line that it prints. */
    static String of(Node node) throws IOException {
        Program program = node.launch();
        assertThat(program.awaitExit()).as("exit status").isNotZero();
        assertThat(program.output()).hasLineCount(1).doesNotContain("Exception");
        return program.output();
    }
}
