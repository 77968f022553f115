package dev.muster.naming.stored;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import dev.muster.naming.ClusterSettings;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceFormat;
import dev.muster.naming.InstanceKey;
import dev.muster.naming.InstanceOverride;
import dev.muster.naming.Metadata;
import dev.muster.naming.OverrideEdit;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import dev.muster.naming.ServiceSettings;
import dev.muster.naming.StoredService;
import dev.muster.naming.format.Stored;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.pcollections.TreePMap;

/** The stored part of every service, mirrored into the registry. */
public final class NamingMachine implements StateMachine<NamingMachine.Result> {
    public enum Result {
        DONE,
        HAS_INSTANCES,
        OVER_QUOTA,
        TOO_MUCH_METADATA
    }

    private static final int FIRST_FORMAT = 1;
    private static final int OVERRIDES_FORMAT = 2;

    private final Registry registry;
    private volatile TreePMap<ServiceName, StoredService> services = TreePMap.empty();
    private volatile long storedBytes;

    public NamingMachine(Registry registry) {
        this.registry = registry;
    }

    /** Any thread. The map is immutable. */
    Map<ServiceName, StoredService> services() {
        return services;
    }

    /** Any thread. */
    long storedBytes() {
        return storedBytes;
    }

    @Override
    public int id() {
        return 10;
    }

    @Override
    public int format(ByteString command) {
        try {
            return Stored.Command.parseFrom(command).hasEditOverrides() ? OVERRIDES_FORMAT : FIRST_FORMAT;
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Result apply(ByteString bytes, Stamp stamp) throws IOException {
        Stored.Command command = Stored.Command.parseFrom(bytes);
        ServiceName name = StoredFormat.service(command);
        TreePMap<ServiceName, StoredService> all = services;
        StoredService before = all.getOrDefault(name, StoredService.NONE);
        if (command.hasClearSettings() && !before.instances().isEmpty()) return Result.HAS_INSTANCES;
        long othersBytes = storedBytes - before.heapBytes();
        long maxBytes = command.getQuotaBytes() == 0
                ? Long.MAX_VALUE
                : Math.max(before.heapBytes(), command.getQuotaBytes() - othersBytes);
        StoredService after = change(before, command, stamp.index(), maxBytes);
        if (after.heapBytes() > maxBytes) return Result.OVER_QUOTA;
        if (hasTooMuchMetadata(after, command.getEditOverrides())) return Result.TOO_MUCH_METADATA;
        storedBytes = othersBytes + after.heapBytes();
        new StoredChanges(registry, name, before, after, stamp.timeMs()).note(command);
        if (!(before.isEmpty() && after.isEmpty())) {
            services = after.isEmpty() ? all.minus(name) : all.plus(name, after);
            registry.putStored(name, after);
        }
        if (command.hasClearSettings()) registry.dropIfEmpty(name);
        return Result.DONE;
    }

    private static StoredService change(StoredService service, Stored.Command command, long index, long maxBytes)
            throws IOException {
        return switch (command.getActionCase()) {
            case REGISTER -> service.with(InstanceFormat.decode(command.getRegister(), false));
            case DEREGISTER -> service.without(InstanceFormat.decode(command.getDeregister()));
            case SET_HEALTH -> {
                Stored.Health health = command.getSetHealth();
                Instance known = service.instances().get(InstanceFormat.decode(health.getEndpoint()));
                yield known == null ? service : service.with(known.withHealthy(health.getHealthy()));
            }
            case SET_SETTINGS -> service.with(StoredFormat.decode(command.getSetSettings()));
            case SET_CLUSTER ->
                service.with(command.getSetCluster().getName(), StoredFormat.decode(command.getSetCluster()));
            case CLEAR_SETTINGS -> StoredService.NONE;
            case EDIT_OVERRIDES -> edit(service, command.getEditOverrides(), index, maxBytes);
            case ACTION_NOT_SET -> throw new IOException("a naming command was written by a newer Muster");
        };
    }

    /** Stops once past {@code maxBytes}: a small command with many targets could otherwise fill the heap. */
    private static StoredService edit(StoredService service, Stored.EditOverrides message, long index, long maxBytes) {
        OverrideEdit edit = OverrideFormat.decode(message);
        StoredService edited = service;
        for (Stored.Target target : message.getTargetsList()) {
            InstanceKey key = InstanceFormat.decode(target);
            InstanceOverride before = edited.override(key);
            if (message.getExpiry() && before.version() != target.getVersion()) continue;
            edited = edited.with(key, edit.applyTo(before, index));
            if (edited.heapBytes() > maxBytes) break;
        }
        return edited;
    }

    private static boolean hasTooMuchMetadata(StoredService after, Stored.EditOverrides edit) {
        return !edit.getMetadata().isEmpty()
                && edit.getTargetsList().stream()
                        .anyMatch(target -> after.override(InstanceFormat.decode(target))
                                        .metadata()
                                        .size()
                                > Metadata.MAX_BYTES);
    }

    @Override
    public Image capture() {
        Map<ServiceName, StoredService> captured = services;
        return out -> {
            // During a rolling upgrade there is no override yet, and an older node must be able to install this.
            boolean overrides = captured.values().stream()
                    .anyMatch(service -> !service.overrides().isEmpty());
            out.write(overrides ? OVERRIDES_FORMAT : FIRST_FORMAT);
            for (Map.Entry<ServiceName, StoredService> entry : captured.entrySet()) {
                write(StoredFormat.command(entry.getKey()), entry.getValue(), out);
            }
        };
    }

    private static void write(Stored.Command.Builder command, StoredService service, OutputStream out)
            throws IOException {
        ServiceSettings settings = service.settings();
        if (settings != null)
            command.setSetSettings(StoredFormat.encode(settings)).build().writeDelimitedTo(out);
        for (Map.Entry<String, ClusterSettings> cluster : service.clusters().entrySet()) {
            command.setSetCluster(StoredFormat.encode(cluster.getKey(), cluster.getValue()))
                    .build()
                    .writeDelimitedTo(out);
        }
        for (Instance instance : service.instances().values()) {
            command.setRegister(InstanceFormat.encode(instance)).build().writeDelimitedTo(out);
        }
        for (Map.Entry<InstanceKey, InstanceOverride> override :
                service.overrides().entrySet()) {
            command.setEditOverrides(OverrideFormat.encode(OverrideEdit.replacing(override.getValue()))
                            .addTargets(InstanceFormat.encode(override.getKey())
                                    .setVersion(override.getValue().version())))
                    .build()
                    .writeDelimitedTo(out);
        }
    }

    @Override
    public void restore(InputStream image) throws IOException {
        int version = image.read();
        if (version != FIRST_FORMAT && version != OVERRIDES_FORMAT) {
            throw new IOException(
                    "naming data has format " + version + "; this Muster reads up to " + OVERRIDES_FORMAT);
        }
        Map<ServiceName, StoredService> restored = new HashMap<>();
        for (Stored.Command command; (command = Stored.Command.parseDelimitedFrom(image)) != null; ) {
            ServiceName name = StoredFormat.service(command);
            long index = command.hasEditOverrides()
                    ? command.getEditOverrides().getTargets(0).getVersion()
                    : 0;
            restored.put(name, change(restored.getOrDefault(name, StoredService.NONE), command, index, Long.MAX_VALUE));
        }
        Set<ServiceName> before = services.keySet();
        services = TreePMap.from(restored);
        storedBytes =
                restored.values().stream().mapToLong(StoredService::heapBytes).sum();
        restored.forEach(registry::putStored);
        for (ServiceName name : before) {
            if (!restored.containsKey(name)) registry.putStored(name, StoredService.NONE);
        }
    }
}
