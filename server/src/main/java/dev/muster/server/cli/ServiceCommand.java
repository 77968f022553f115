package dev.muster.server.cli;

import dev.muster.server.Printable;
import dev.muster.server.remote.Listing;
import dev.muster.server.remote.NacosClient;
import dev.muster.server.remote.RefusedException;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code muster service}. */
@Command(name = "service", description = "List services and their instances, and watch them change.")
public final class ServiceCommand {
    private static final String HEADINGS = "ADDRESS CLUSTER HEALTH ENABLED WEIGHT KIND METADATA";
    private static final long ROUND_PAUSE_MS = 500;
    private static final long RETRY_PAUSE_MS = 2000;

    @Command(description = "List the services of a namespace.")
    void list(
            @Mixin Login login,
            @Mixin Place place,
            @Mixin Output output,
            @Parameters(
                            paramLabel = "TEXT",
                            arity = "0..1",
                            defaultValue = "",
                            description = "Only names that hold it.")
                    String text)
            throws IOException {
        List<JsonObject> services = Listing.SERVICES.read(login.client(), place.many("serviceNameParam", text)).stream()
                .filter(service -> place.group == null || place.group.equals(service.getString("groupName")))
                .toList();
        output.print(
                services,
                () -> Output.table(
                        "GROUP SERVICE INSTANCES HEALTHY",
                        services,
                        service -> List.of(
                                service.getString("groupName"),
                                service.getString("name"),
                                service.getInteger("ipCount"),
                                service.getInteger("healthyInstanceCount"))));
    }

    @Command(description = "List a service's instances, also the disabled ones.")
    void instances(
            @Mixin Login login,
            @Mixin Place place,
            @Mixin Output output,
            @Parameters(paramLabel = "SERVICE") String name)
            throws IOException {
        List<JsonObject> instances = instances(login.client(), place.one("serviceName", name));
        output.print(instances, () -> Output.table(HEADINGS, instances, ServiceCommand::cells));
    }

    @Command(
            description = "List a service's instances, then each change until Ctrl-C."
                    + " With --json, each line is the whole list.")
    void watch(
            @Mixin Login login,
            @Mixin Place place,
            @Mixin Output output,
            @Parameters(paramLabel = "SERVICE") String name)
            throws IOException, InterruptedException {
        NacosClient client = login.client();
        Map<String, Object> service = place.one("serviceName", name);
        String revision = await(client, service, "");
        List<JsonObject> shown = instancesOrNone(client, service);
        List<JsonObject> first = shown;
        output.print(first, () -> Output.table(HEADINGS, first, ServiceCommand::cells));
        boolean lost = false;
        // The output ends when the program that reads it does.
        while (!System.out.checkError()) {
            Thread.sleep(lost ? RETRY_PAUSE_MS : ROUND_PAUSE_MS);
            try {
                String next = await(client, service, lost ? "" : revision);
                List<JsonObject> now = next.equals(revision) && !lost ? shown : instancesOrNone(client, service);
                List<String> changes = changes(shown, now);
                if (!changes.isEmpty()) output.print(now, () -> changes);
                if (lost) System.err.println("muster: watching again");
                shown = now;
                revision = next;
                lost = false;
            } catch (IOException e) {
                if (e instanceof RefusedException refused && refused.status() < 500) throw e;
                if (!lost) System.err.println("muster: " + Printable.line(e.getMessage() + "; trying again"));
                lost = true;
            }
        }
    }

    /** Returns the service's revision once it is not {@code known}, or after a while. */
    private static String await(NacosClient client, Map<String, Object> service, String known) throws IOException {
        Map<String, Object> query = new HashMap<>(service);
        query.put("revision", known);
        return client.data("/v3/admin/ns/service/watch", query).getString("revision");
    }

    private static List<JsonObject> instances(NacosClient client, Map<String, Object> service) throws IOException {
        return Listing.objects(client.get("/v3/admin/ns/instance/list", service), "data").stream()
                .sorted(Comparator.<JsonObject, String>comparing(instance -> instance.getString("ip"))
                        .thenComparing(instance -> instance.getInteger("port")))
                .toList();
    }

    /** A service may be watched before it exists. */
    private static List<JsonObject> instancesOrNone(NacosClient client, Map<String, Object> service)
            throws IOException {
        try {
            return instances(client, service);
        } catch (RefusedException e) {
            if (e.isMissing()) return List.of();
            throw e;
        }
    }

    /** A line for each address that came (+), went (-) or changed (~). */
    private static List<String> changes(List<JsonObject> before, List<JsonObject> after) {
        String time = DateTimeFormatter.ofPattern("HH:mm:ss").format(LocalTime.now(ZoneId.systemDefault()));
        Map<String, String> gone = describe(before);
        List<String> lines = new ArrayList<>();
        describe(after).forEach((where, state) -> {
            String old = gone.remove(where);
            if (!state.equals(old)) lines.add(time + (old == null ? " + " : " ~ ") + state);
        });
        gone.keySet().forEach(where -> lines.add(time + " - " + where));
        return lines;
    }

    private static Map<String, String> describe(List<JsonObject> instances) {
        Map<String, String> states = new TreeMap<>();
        for (JsonObject instance : instances) {
            List<String> cells = cells(instance);
            // Two connections may register one address.
            states.merge(String.join("  ", cells.subList(0, 2)), String.join("  ", cells), (a, b) -> a + " and " + b);
        }
        return states;
    }

    private static List<String> cells(JsonObject instance) {
        String ip = instance.getString("ip");
        return List.of(
                (ip.contains(":") ? "[" + ip + "]" : ip) + ":" + instance.getInteger("port"),
                instance.getString("clusterName"),
                instance.getBoolean("healthy") ? "healthy" : "unhealthy",
                instance.getBoolean("enabled") ? "enabled" : "disabled",
                String.valueOf(instance.getDouble("weight")),
                instance.getBoolean("ephemeral") ? "ephemeral" : "persistent",
                instance.getJsonObject("metadata").stream()
                        .map(pair -> pair.getKey() + "=" + pair.getValue())
                        .sorted()
                        .collect(Collectors.joining(",")));
    }
}
