package dev.muster.etcd.store;

import com.google.protobuf.ByteString;
import dev.muster.consensus.Stamp;
import dev.muster.etcd.api.DeleteRangeRequest;
import dev.muster.etcd.api.PutRequest;
import dev.muster.etcd.api.RequestOp;
import dev.muster.etcd.format.Stored;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** Builds commands, and applies them without a log. */
public final class Commands {
    private static final long QUOTA = 1 << 30;

    private Commands() {}

    public static ByteString bytes(String text) {
        return ByteString.copyFromUtf8(text);
    }

    public static Stored.Command.Builder command() {
        return Stored.Command.newBuilder().setQuotaBytes(QUOTA);
    }

    public static Stored.Command.Builder put(String key, String value, long lease) {
        return command()
                .setOperation(RequestOp.newBuilder()
                        .setRequestPut(PutRequest.newBuilder()
                                .setKey(bytes(key))
                                .setValue(bytes(value))
                                .setLease(lease)));
    }

    public static Stored.Command.Builder delete(String key, String end) {
        return command()
                .setOperation(RequestOp.newBuilder()
                        .setRequestDeleteRange(DeleteRangeRequest.newBuilder()
                                .setKey(bytes(key))
                                .setRangeEnd(bytes(end))));
    }

    public static void apply(EtcdMachine machine, Stored.Command.Builder command) throws IOException {
        machine.apply(
                        command.build().toByteString(),
                        new Stamp(machine.state().accounts().revision(), 0))
                .orThrow();
    }

    public static EtcdMachine copy(EtcdMachine machine) throws IOException {
        ByteArrayOutputStream image = new ByteArrayOutputStream();
        machine.capture().writeTo(image);
        EtcdMachine copy = new EtcdMachine();
        copy.restore(new ByteArrayInputStream(image.toByteArray()));
        return copy;
    }
}
