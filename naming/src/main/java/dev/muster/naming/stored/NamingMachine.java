package dev.muster.naming.stored;

import com.google.protobuf.ByteString;
import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import dev.muster.naming.ClusterSettings;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceFormat;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import dev.muster.naming.ServiceSettings;
import dev.muster.naming.StoredService;
import dev.muster.naming.format.Stored;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.pcollections.TreePMap;

/** The stored part of every service, mirrored into the registry. */
public final class NamingMachine implements StateMachine<NamingMachine.Result> {
    public enum Result {
        DONE,
        HAS_INSTANCES,
        OVER_QUOTA
    }

    private static final int FORMAT_VERSION = 1;

    private final Registry registry;
    private volatile TreePMap<ServiceName, StoredService> services = TreePMap.empty();
    private long storedBytes;

    public NamingMachine(Registry registry) {
        this.registry = registry;
    }

    /** Any thread. The map is immutable. */
    Map<ServiceName, StoredService> services() {
        return services;
    }

    @Override
    public int id() {
        return 10;
    }

    @Override
    public Result apply(ByteString bytes, Stamp stamp) throws IOException {
        Stored.Command command = Stored.Command.parseFrom(bytes);
        ServiceName name = StoredFormat.service(command);
        TreePMap<ServiceName, StoredService> all = services;
        StoredService before = all.getOrDefault(name, StoredService.NONE);
        if (command.hasClearSettings() && !before.instances().isEmpty()) return Result.HAS_INSTANCES;
        StoredService after = change(before, command);
        long growth = after.heapBytes() - before.heapBytes();
        if (growth > 0 && command.getQuotaBytes() > 0 && storedBytes + growth > command.getQuotaBytes())
            return Result.OVER_QUOTA;
        storedBytes += growth;
        if (!(before.isEmpty() && after.isEmpty())) {
            services = after.isEmpty() ? all.minus(name) : all.plus(name, after);
            registry.putStored(name, after);
        }
        if (command.hasClearSettings()) registry.dropIfEmpty(name);
        return Result.DONE;
    }

    private static StoredService change(StoredService service, Stored.Command command) throws IOException {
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
            case ACTION_NOT_SET -> throw new IOException("a naming command was written by a newer Muster");
        };
    }

    @Override
    public Image capture() {
        Map<ServiceName, StoredService> captured = services;
        return out -> {
            out.write(FORMAT_VERSION);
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
    }

    @Override
    public void restore(InputStream image) throws IOException {
        int version = image.read();
        if (version != FORMAT_VERSION) {
            throw new IOException("naming data has format " + version + "; this Muster reads " + FORMAT_VERSION);
        }
        Map<ServiceName, StoredService> restored = new HashMap<>();
        for (Stored.Command command; (command = Stored.Command.parseDelimitedFrom(image)) != null; ) {
            ServiceName name = StoredFormat.service(command);
            restored.put(name, change(restored.getOrDefault(name, StoredService.NONE), command));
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
