package dev.muster.server;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.read.ListAppender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsoleLoggingTest {
    private final LoggerContext context = new LoggerContext();
    private final AtomicLong clock = new AtomicLong();
    private final ListAppender<ILoggingEvent> output = new ListAppender<>();
    private final Repeats repeats = new Repeats(output, clock::get);

    @BeforeEach
    void start() {
        context.setMDCAdapter(new LogbackMDCAdapter());
        output.start();
        repeats.start();
    }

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

    @Test
    void aRepeatingFaultIsCountedWhileOtherLinesPass() {
        for (int i = 0; i < 1000; i++) {
            log(Level.WARN, "disk {} is full", i);
            log(Level.INFO, "published {}", i);
        }
        log(Level.ERROR, "another fault", 0);
        clock.addAndGet(TimeUnit.MINUTES.toNanos(1));
        log(Level.WARN, "disk {} is full", "again");

        assertThat(passed()).filteredOn(line -> line.startsWith("published")).hasSize(1000);
        assertThat(passed())
                .filteredOn(line -> !line.startsWith("published"))
                .hasSize(Repeats.LINES_OF_A_KIND + 4)
                .endsWith("another fault", "Left out 990 lines of this kind: disk {} is full", "disk again is full");
    }

    @Test
    void warningsThatAllDifferAreBoundedToo() {
        for (int i = 0; i < 10_000; i++) log(Level.WARN, "connection " + i + " failed", 0);

        assertThat(passed()).hasSize(Repeats.MAX_KINDS + Repeats.LINES_OF_A_KIND + 1);
    }

    @Test
    void theFileRotatesAndOldOnesAreDeleted(@TempDir Path temporary) throws IOException {
        Path folder = temporary.resolve("logs (100%d)");
        Appender<ILoggingEvent> file = ConsoleLogging.start(
                context,
                ConsoleLogging.rotating(context, folder.resolve("muster.log").toString(), 1000));

        for (int i = 0; i < 1000; i++) file.doAppend(event(Level.INFO, "line {}", i));
        file.stop();

        assertThat(folder.toFile().listFiles()).hasSize(6).allMatch(each -> each.length() < 1100);
        assertThat(Files.readString(folder.resolve("muster.log"))).endsWith("line 999\n");
    }

    private void log(Level level, String pattern, Object value) {
        repeats.doAppend(event(level, pattern, value));
    }

    private LoggingEvent event(Level level, String pattern, Object value) {
        return new LoggingEvent("", context.getLogger("test"), level, pattern, null, new Object[] {value});
    }

    private List<String> passed() {
        return output.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
    }
}
