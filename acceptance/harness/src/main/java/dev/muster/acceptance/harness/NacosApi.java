package dev.muster.acceptance.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/**
 * The v1 calls with which tests arrange and inspect a server, in the default namespace and group. Each fails the test
 * if it is refused, except those named "try". Further parameters are given as name, value, name, value.
 */
public final class NacosApi {
    public static final String GROUP = "DEFAULT_GROUP";

    private final Http http;

    public NacosApi(Http http) {
        this.http = http;
    }

    public void publish(String dataId, String content, Object... more) {
        assertThat(tryPublish(dataId, content, more).ok().text()).isEqualTo("true");
    }

    public Reply tryPublish(String dataId, String content, Object... more) {
        return http.post("/v1/cs/configs", join(more, "dataId", dataId, "group", GROUP, "content", content));
    }

    public String read(String dataId, Object... more) {
        return tryRead(dataId, more).ok().text();
    }

    public Reply tryRead(String dataId, Object... more) {
        return http.get("/v1/cs/configs", join(more, "dataId", dataId, "group", GROUP));
    }

    public void remove(String dataId) {
        http.delete("/v1/cs/configs", "dataId", dataId, "group", GROUP).ok();
    }

    /** Registers 127.0.0.1 with this port. */
    public void register(String service, int port, Object... more) {
        assertThat(tryRegister(service, port, more).ok().text()).isEqualTo("ok");
    }

    public Reply tryRegister(String service, int port, Object... more) {
        return http.post("/v1/ns/instance", join(more, "serviceName", service, "ip", "127.0.0.1", "port", port));
    }

    public void deregister(String service, int port, Object... more) {
        http.delete("/v1/ns/instance", join(more, "serviceName", service, "ip", "127.0.0.1", "port", port))
                .ok();
    }

    /** Sets the probe of the service's default cluster, aimed at each instance's own port. */
    public void checkHealthBy(String service, Object... checker) {
        tryCheckHealthBy("/v1/ns/cluster", service, Json.write(Json.object(checker)))
                .ok();
    }

    public Reply tryCheckHealthBy(String route, String service, String checker) {
        Object[] probe = {"checkPort", 0, "useInstancePort4Check", true, "healthChecker", checker};
        return http.put(route, join(probe, "serviceName", service, "clusterName", "DEFAULT"));
    }

    /** Creates a service whose persistent instances are never probed. */
    public void createUnprobed(String service) {
        http.post("/v1/ns/service", "serviceName", service).ok();
        checkHealthBy(service, "type", "NONE");
    }

    public JsonNode serviceInfo(String service, Object... more) {
        return http.get("/v1/ns/instance/list", join(more, "serviceName", service))
                .ok()
                .json();
    }

    public JsonNode hosts(String service, Object... more) {
        return serviceInfo(service, more).path("hosts");
    }

    public List<Integer> ports(String service, Object... more) {
        return portsOf(hosts(service, more));
    }

    public static List<Integer> portsOf(JsonNode hosts) {
        return Json.column(hosts, "port").stream().map(Integer::valueOf).toList();
    }

    /** Parameters that come later replace those of the same name. */
    public static Object[] join(Object[] later, Object... first) {
        var all = new ArrayList<>(List.of(first));
        all.addAll(List.of(later));
        return all.toArray();
    }
}
