package dev.muster.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.RollingPolicyBase;
import ch.qos.logback.core.rolling.RolloverFailure;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.spi.ContextAwareBase;
import ch.qos.logback.core.util.Duration;
import ch.qos.logback.core.util.FileSize;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Sends the log to standard output, or to the rotating file that {@code MUSTER_LOG_FILE} names, one line for each event:
 * Muster's from INFO up, its libraries' from WARN.
 */
public final class ConsoleLogging extends ContextAwareBase implements Configurator {
    private static final long FILE_BYTES = 20 * 1024 * 1024;
    private static final int OLD_FILES = 5;

    @Override
    public ExecutionStatus configure(LoggerContext context) {
        Repeats repeats = new Repeats(output(context), System::nanoTime);
        repeats.setContext(context);
        repeats.start();
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(repeats);
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.WARN);
        context.getLogger("dev.muster").setLevel(Level.INFO);
        // The log reports elections and failures in its own words.
        context.getLogger("com.alipay.sofa.jraft").setLevel(Level.OFF);
        // So does the database store, once for each cause and without the text of refused rows.
        context.getLogger("com.zaxxer.hikari").setLevel(Level.OFF);
        context.getLogger("org.mariadb.jdbc").setLevel(Level.OFF);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    private static Appender<ILoggingEvent> output(LoggerContext context) {
        String file = System.getenv().getOrDefault("MUSTER_LOG_FILE", "");
        if (!file.isBlank()) {
            Appender<ILoggingEvent> rotating = start(context, rotating(context, file, FILE_BYTES));
            if (rotating.isStarted()) return rotating;
            System.err.println("muster: cannot write MUSTER_LOG_FILE, " + file + "; logging to standard output");
        }
        return start(context, new ConsoleAppender<>());
    }

    static Appender<ILoggingEvent> start(LoggerContext context, OutputStreamAppender<ILoggingEvent> output) {
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setCharset(UTF_8);
        encoder.setLayout(new Line());
        output.setContext(context);
        output.setEncoder(encoder);
        output.start();
        return output;
    }

    static OutputStreamAppender<ILoggingEvent> rotating(LoggerContext context, String file, long bytes) {
        RollingFileAppender<ILoggingEvent> output = new RollingFileAppender<>();
        output.setFile(file);
        RollingPolicyBase names = new Numbered(file);
        names.start();
        SizeBasedTriggeringPolicy<ILoggingEvent> size = new SizeBasedTriggeringPolicy<>();
        size.setContext(context);
        size.setMaxFileSize(new FileSize(bytes));
        size.setCheckIncrement(new Duration(0));
        size.start();
        output.setRollingPolicy(names);
        output.setTriggeringPolicy(size);
        return output;
    }

    /** Logback's own policy takes a pattern, in which a % in a folder's name cannot be escaped. */
    private static final class Numbered extends RollingPolicyBase {
        private final String file;

        Numbered(String file) {
            this.file = file;
        }

        @Override
        public String getActiveFileName() {
            return file;
        }

        @Override
        public void rollover() {
            try {
                for (int number = OLD_FILES; number > 0; number--) {
                    Path newer = Path.of(number == 1 ? file : file + "." + (number - 1));
                    if (Files.exists(newer)) Files.move(newer, Path.of(file + "." + number), REPLACE_EXISTING);
                }
            } catch (IOException e) {
                throw new RolloverFailure("cannot rotate " + file, e);
            }
        }
    }

    static final class Line extends LayoutBase<ILoggingEvent> {
        private static final int MAX_CHARS = 8192;

        /** Text from clients cannot start a line of its own, in the message or in a stack trace. */
        @Override
        public String doLayout(ILoggingEvent event) {
            StringBuilder text = new StringBuilder()
                    .append(Instant.ofEpochMilli(event.getTimeStamp()))
                    .append(' ')
                    .append(event.getLevel())
                    .append(' ')
                    .append(printable(event.getFormattedMessage()));
            if (event.getThrowableProxy() != null) {
                ThrowableProxyUtil.asString(event.getThrowableProxy())
                        .lines()
                        .forEach(line -> text.append("\n    ").append(printable(line)));
            }
            return text.append('\n').toString();
        }

        private static String printable(@Nullable String text) {
            String whole = String.valueOf(text);
            return Printable.line(whole.length() <= MAX_CHARS ? whole : whole.substring(0, MAX_CHARS) + "...");
        }
    }
}
