package dev.muster.nacos.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.muster.fuzz.Exchange;
import dev.muster.fuzz.Fake;
import dev.muster.fuzz.NacosNode;
import dev.muster.fuzz.Parts;
import dev.muster.fuzz.Target;
import dev.muster.grpc.Intake;
import dev.muster.nacos.http.naming.UdpPushes;
import dev.muster.nacos.wire.NamingBackend;
import io.vertx.core.Context;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** An administrator's HTTP requests, from their parameters to the stores. A part is a method and URI, headers, and a body. */
class NacosHttpFuzzTest extends Target {
    private static final Pattern REQUEST_LINE = Pattern.compile("(GET|POST|PUT|PATCH|DELETE) ([^ \r\n]+)");

    /** Netty lets no other kind through, and has checked a Content-Length itself. */
    private static final Pattern HEADER = Pattern.compile("(?i)(?!content-length)([a-z-]+): ([!-~][ -~]*)");

    private static final String FORM = "\nContent-Type: application/x-www-form-urlencoded;charset=UTF-8\n\n";
    private static final String INSTANCE = "serviceName=g@@s&ip=127.0.0.1&port=80&clusterName=c&ephemeral=false";
    private static final String CONFIG = "dataId=a&group=g&groupName=g";
    private static final String PAGE = "&pageNo=1&pageSize=10";
    private static final String NAMING = INSTANCE + PAGE + "&weight=2&enabled=true&healthy=true&metadata={\"k\":\"v\"}";

    /** The parameters of a route's seed, by the first word that its name holds. */
    private static final List<Map.Entry<String, String>> PARAMETERS = List.of(
            Map.entry(
                    "beat",
                    INSTANCE
                            + "&beat={\"ip\":\"127.0.0.2\",\"port\":1,\"cluster\":\"c\",\"weight\":1,\"metadata\":{\"preserved.heart.beat.timeout\":\"9000\"}}"),
            Map.entry(
                    "metadata/batch", NAMING + "&instances=[{\"ip\":\"127.0.0.1\",\"port\":80,\"clusterName\":\"c\"}]"),
            Map.entry(
                    "ns/cluster",
                    INSTANCE
                            + "&checkPort=1&healthChecker={\"type\":\"HTTP\",\"path\":\"/\",\"headers\":\"a:b|c:d\",\"expectedResponseCode\":200}"),
            Map.entry(
                    "ns/service",
                    NAMING + "&protectThreshold=0.5&selector={\"type\":\"none\"}&groupName=g&expr=s*&timeoutMs=1"),
            Map.entry("ns/client", NAMING + "&clientId=127.0.0.1:80%23false"),
            Map.entry("/ns/", NAMING + "&serviceNameParam=s&groupNameParam=g&clusters=c,d&fields=weight&limit=5"),
            Map.entry(
                    "namespace",
                    "namespaceId=n&customNamespaceId=m&namespace=n&namespaceName=N&namespaceShowName=N&namespaceDesc=d"),
            Map.entry("capacity", "group=g&groupName=g&quota=5&maxSize=100&maxAggrCount=1&maxAggrSize=1"),
            Map.entry("history", CONFIG + PAGE + "&nid=1&id=1&namespaceId=public"),
            Map.entry(
                    "clone",
                    "policy=OVERWRITE&tenant=n&namespaceId=n\n\n[{\"cfgId\":1,\"configId\":1,\"dataId\":\"b\"}]"),
            Map.entry(
                    "configs/listener",
                    "\nLong-Pulling-Timeout: 30000" + FORM + "Listening-Configs=a%02g%02x%01b%02g%02%02n%01"),
            Map.entry(
                    "/cs/",
                    CONFIG + PAGE
                            + "&content=c&type=text&appName=p&config_tags=t&configTags=t&config_detail=*c*&ids=1&ip=127.0.0.1&search=blur"),
            Map.entry("auth", "username=u&role=r&resource=n:g*:config/*&action=rw&search=blur" + PAGE),
            Map.entry(
                    "",
                    "count=1&loaderFactor=0.1&connectionId=c&redirectAddress=127.0.0.1:1&address=127&state=UP&limit=5&from=1&to=2&before=3&command=removePeer&value=v&logName=core&logLevel=info"));

    private static NacosNode node;
    private static HttpEndpoint endpoint;
    private static List<Routes.Entry> routes;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        node = new NacosNode(folder);
        endpoint = endpoint();
        endpoint().forConsole(table -> routes = table.entries());
        for (String request : List.of(
                "POST /v1/cs/configs" + FORM + CONFIG + "&content=c&appName=p&config_tags=t",
                "POST /v1/cs/configs?" + CONFIG + "&content=d\nbetaIps: 127.0.0.9",
                "POST /v1/console/namespaces?customNamespaceId=n&namespaceName=N",
                "POST /v1/ns/instance?" + NAMING)) assertThat(serve(request)).startsWith("200 ");
        node.mark();
    }

    /** The UDP pushes get a context that runs nothing, so they never open their socket. */
    private static HttpEndpoint endpoint() {
        NamingBackend naming = node.backend.naming();
        UdpPushes udp = new UdpPushes(naming.naming(), naming.lists());
        udp.init(node.loop.vertx, Fake.of(Context.class, (method, arguments) -> Fake.NOTHING));
        return new HttpEndpoint(node.loop.context, "", node.backend, udp, new Intake(1 << 20));
    }

    @AfterAll
    static void stop() throws IOException {
        node.close();
    }

    static Stream<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        routes.stream().map(Routes.Entry::name).sorted().forEach(name -> {
            String parameters = PARAMETERS.stream()
                    .filter(family -> name.contains(family.getKey()))
                    .findFirst()
                    .orElseThrow()
                    .getValue();
            String joint = !name.contains("?") ? "?" : name.contains("=") ? "&" : "=true&";
            seeds.add(Parts.of(name + joint + parameters));
        });
        seeds.add(Parts.of(
                "POST /v1/cs/configs\ncasMd5: 0" + FORM + "dataId=b&group=g&content=%E4%BD%A0&tag=t&encryptedDataKey=k",
                "GET /v1/cs/configs?dataId=b&group=g&tag=t\nVipserver-Tag: t\nHost: localhost:8848"));
        seeds.add(Parts.of(
                "POST /v1/ns/instance?serviceName=e&ip=::1&port=1&metadata=a=b,preserved.ip.delete.timeout=1",
                "GET /v1/ns/instance/list?serviceName=e&udpPort=1&app=a\nUser-Agent: u",
                "GET /v3/admin/ns/service/list?withInstances=true" + PAGE));
        return seeds.stream();
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws Throwable {
        check(input.length, () -> {
            try {
                for (byte[] part : Parts.split(input)) serve(Parts.text(part));
            } finally {
                node.reset();
            }
        });
    }

    private static String serve(String request) {
        String[] headAndBody = request.split("\n\n", 2);
        List<String> head = List.of(headAndBody[0].split("\n", -1));
        Matcher line = REQUEST_LINE.matcher(head.get(0));
        // Wrong passwords are slowed down on purpose.
        if (!line.matches() || line.group(2).contains("login")) return "";
        Exchange exchange = new Exchange(Exchange.connection(), HttpMethod.valueOf(line.group(1)), line.group(2));
        for (String text : head) {
            Matcher header = HEADER.matcher(text);
            if (header.matches()) exchange.headers.add(header.group(1), header.group(2));
        }
        exchange.headers.set("Authorization", "Bearer " + node.token);
        node.loop.run(() -> {
            exchange.open(endpoint::handle)
                    .send(Parts.bytes(headAndBody.length == 2 ? headAndBody[1] : ""))
                    .end();
            endpoint.releaseLongPolls();
        });
        return exchange.answer();
    }
}
