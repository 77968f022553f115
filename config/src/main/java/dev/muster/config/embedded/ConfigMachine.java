package dev.muster.config.embedded;

import com.google.protobuf.ByteString;
import dev.muster.config.Attributes;
import dev.muster.config.Author;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.format.Stored;
import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies config commands from the log, and tells the listeners of each config whose content changes. */
public final class ConfigMachine implements StateMachine<ConfigMachine.Result> {
    public enum Result {
        DONE,
        MD5_MISMATCH,
        OVER_QUOTA
    }

    private final Consumer<ConfigKey> changed;
    private volatile ConfigState state = ConfigState.empty(0);

    public ConfigMachine(Consumer<ConfigKey> changed) {
        this.changed = changed;
    }

    /** Any thread. */
    ConfigState state() {
        return state;
    }

    @Override
    public int id() {
        return 11;
    }

    @Override
    public Result apply(ByteString bytes, Stamp stamp) throws IOException {
        Stored.Command command = Stored.Command.parseFrom(bytes);
        ConfigState before = state;
        Slot slot = before.slot(StoredFormat.decode(command.getKey()));
        Author author = StoredFormat.decode(command.getAuthor());
        StoreLimits limits = StoredFormat.decode(command.getLimits());
        Config old = slot.current();
        Config next = null;
        if (command.hasPublish()) {
            String expected = command.getPublish().getExpectedMd5();
            if (old != null && !expected.isEmpty() && !expected.equals(old.md5())) return Result.MD5_MISMATCH;
            next = version(command.getPublish(), old, before.lastChangeId() + 1, author, stamp.timeMs());
        } else if (!command.hasRemove()) {
            throw new IOException("a config command was written by a newer Muster");
        } else if (old == null) {
            return Result.DONE;
        }
        ConfigState after = before.write(slot, next, author, stamp.timeMs(), limits);
        if (after.currentBytes() > Math.max(limits.quotaBytes(), before.currentBytes())) return Result.OVER_QUOTA;
        state = after;
        if (!sameContent(old, next)) changed.accept(slot.key());
        return Result.DONE;
    }

    private static Config version(
            Stored.Publish publish, @Nullable Config old, long newId, Author author, long timeMs) {
        Attributes attributes = StoredFormat.decode(publish.getAttributes());
        return old == null
                ? new Config(newId, publish.getContent(), publish.getMd5(), attributes, author, timeMs, timeMs)
                : new Config(
                        old.id(),
                        publish.getContent(),
                        publish.getMd5(),
                        attributes.over(old.attributes()),
                        author,
                        old.createdMs(),
                        timeMs);
    }

    private static boolean sameContent(@Nullable Config one, @Nullable Config other) {
        return Objects.equals(one == null ? null : one.md5(), other == null ? null : other.md5());
    }

    @Override
    public Image capture() {
        ConfigState captured = state;
        return out -> ConfigImage.write(captured, out);
    }

    @Override
    public void restore(InputStream image) throws IOException {
        ConfigState before = state;
        ConfigState after = ConfigImage.read(image);
        state = after;
        Stream.concat(
                        before.slots().keySet().stream(),
                        after.slots().keySet().stream()
                                .filter(key -> !before.slots().containsKey(key)))
                .filter(key -> !sameContent(before.get(key), after.get(key)))
                .forEach(changed);
    }
}
