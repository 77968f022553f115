package dev.muster.config.embedded;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigRefusedException;
import dev.muster.config.Versions;
import dev.muster.config.format.Stored;
import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.BiConsumer;

/** Applies config commands from the log, and reports each key that they touch as it was before and after. */
public final class ConfigMachine implements StateMachine<ConfigMachine.Result> {
    public sealed interface Result {}

    /**
     * @param held false if nothing was written because the command's condition did not hold
     * @param clashes the keys of a batch that existed already
     */
    record Done(boolean held, List<ConfigKey> clashes) implements Result {}

    record Refused(String reason) implements Result {}

    record OverQuota() implements Result {}

    private final BiConsumer<Versions, Versions> changed;
    private volatile ConfigState state = ConfigState.EMPTY;

    public ConfigMachine(BiConsumer<Versions, Versions> changed) {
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

    /** Looks only at the field numbers, so that content is not copied. */
    @Override
    public int format(ByteString command) {
        CodedInputStream in = command.newCodedInput();
        try {
            for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
                if (WireFormat.getTagFieldNumber(tag) > Stored.Command.REMOVE_FIELD_NUMBER) return 2;
                in.skipField(tag);
            }
            return 1;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Result apply(ByteString bytes, Stamp stamp) throws IOException {
        Stored.Command command = Stored.Command.parseFrom(bytes);
        ConfigState before = state;
        StoreLimits limits = StoredFormat.decode(command.getLimits());
        Edit edit = new Edit(before, limits, stamp.timeMs());
        boolean held;
        try {
            held = edit.run(command);
        } catch (ConfigRefusedException e) {
            return new Refused(String.valueOf(e.getMessage()));
        }
        ConfigState after = edit.state();
        if (outgrows(before, after, limits.quotaBytes())) return new OverQuota();
        state = after;
        for (ConfigKey key : edit.touched()) {
            changed.accept(before.index().versions(key), after.index().versions(key));
        }
        return new Done(held, edit.clashes());
    }

    /** Tries the command on the present state, and changes nothing. Any thread. */
    boolean wouldOutgrow(Stored.Command command, long quotaBytes) {
        ConfigState before = state;
        Edit edit = new Edit(before, StoredFormat.decode(command.getLimits()), 0);
        try {
            edit.run(command);
        } catch (ConfigRefusedException | IOException forTheLogToDecide) {
            return false;
        }
        return outgrows(before, edit.state(), quotaBytes);
    }

    private static boolean outgrows(ConfigState before, ConfigState after, long quotaBytes) {
        return after.currentBytes() > Math.max(quotaBytes, before.currentBytes());
    }

    @Override
    public Image capture() {
        ConfigState captured = state;
        return out -> ConfigImage.write(captured, out);
    }

    @Override
    public void restore(InputStream image) throws IOException {
        ConfigState before = state;
        state = ConfigImage.read(image);
        before.index().compareWith(state.index(), changed);
    }
}
