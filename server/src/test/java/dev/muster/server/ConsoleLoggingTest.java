package dev.muster.server;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConsoleLoggingTest {
    @Test
    void aClientsTextCannotForgeALine() {
        String hostile = "x\n2027-01-01T00:00:00Z INFO forged\u001b[2J";
        LoggingEvent event = new LoggingEvent(
                "",
                new LoggerContext().getLogger("test"),
                Level.WARN,
                "got {}",
                new IOException(hostile),
                new Object[] {hostile});

        List<String> lines = new ConsoleLogging.Line().doLayout(event).lines().toList();

        assertThat(lines.get(0)).endsWith("WARN got x 2027-01-01T00:00:00Z INFO forged [2J");
        assertThat(lines.subList(1, lines.size()))
                .isNotEmpty()
                .allMatch(line -> line.startsWith("    ") && !line.contains("\u001b"));
    }
}
