package dev.muster.nacos.http.config;

import static dev.muster.access.Action.READ;
import static dev.muster.access.Action.WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import dev.muster.config.Author;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.Gray;
import dev.muster.config.Publication;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Replies;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.ConfigBackend;
import dev.muster.nacos.wire.ConfigJson;
import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.GrayRequests;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.net.URLEncoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reading, publishing and removing one config, on one event loop. */
final class ConfigRoutes {
    static final String V1 = "/v1/cs/configs";
    static final String ADMIN = "/v3/admin/cs/config";
    static final Guard<Request> USER_READS = Guard.user(READ, Request::configResource);
    static final Guard<Request> USER_WRITES = Guard.user(WRITE, Request::configResource);

    private static final String V2 = "/v2/cs/config";

    /** These ask some route for another operation. Where they mean nothing, they must not give a plain write. */
    private static final List<String> OTHER_OPERATIONS = List.of("beta", "import", "clone", "delType");

    private final ConfigBackend backend;
    private final ConfigJson json;
    private final HttpDates dates = new HttpDates();

    ConfigRoutes(ConfigBackend backend) {
        this.json = backend.json();
        this.backend = backend;
    }

    void addTo(Routes routes) {
        Guard<Request> read = Guard.client(READ, Request::configResource);
        Guard<Request> write = Guard.client(WRITE, Request::configResource);
        routes.add(HttpMethod.GET, read, this::content, V1, V2)
                .add(HttpMethod.GET, read, this::forClient, "/v3/client/cs/config")
                .add(HttpMethod.POST, write, this::publish, V1, V2)
                .add(HttpMethod.DELETE, write, this::remove, V1, V2)
                .add(HttpMethod.GET, USER_READS, this::detail, ADMIN)
                .addWhen("show", HttpMethod.GET, USER_READS, this::detail, V1)
                .add(HttpMethod.GET, USER_READS, this::catalog, V1 + "/catalog")
                .add(HttpMethod.POST, USER_WRITES, this::publish, ADMIN)
                .add(HttpMethod.DELETE, USER_WRITES, this::remove, ADMIN);
    }

    /** The tag that a client sends with every request, or empty. */
    static String ownTag(Request request) {
        String tag = request.http().getHeader(GrayRequests.TAG_HEADER);
        return tag == null ? "" : tag;
    }

    static Author author(Request request) {
        return ConfigRequests.author(request.fields(), request.clientIp(), request.caller());
    }

    /** Nacos reads these only from headers, and so overwrites blindly, or for everyone, when a script sends a parameter. */
    static String headerOrParameter(Request request, String name) {
        return request.headers(name).text(name, request.fields().text(name));
    }

    private void content(Request request, Response response) {
        ConfigKey key = request.configKey();
        Config config = served(request, key);
        if (config == null) throw Fault.NOT_FOUND.because(ConfigRequests.NOT_FOUND);
        response.header("Content-MD5", config.md5())
                .header("Config-Type", backend.type(key, config))
                .header(HttpHeaders.LAST_MODIFIED, dates.format(config.modifiedMs()));
        String dataKey = config.attributes().encryptedDataKey();
        if (!dataKey.isEmpty()) response.header("Encrypted-Data-Key", dataKey);
        Gray gray = config.gray();
        if (gray != null && gray.type().equals(Gray.BETA)) response.header("isBeta", "true");
        else if (gray != null) response.header("tag", URLEncoder.encode(gray.expression(), UTF_8));
        if (request.api() == Api.V1) response.text(config.content());
        else response.data(json.content(config));
    }

    private void forClient(Request request, Response response) {
        ConfigKey key = request.configKey();
        Config config = served(request, key);
        if (config == null) response.softFailure(Fault.NOT_FOUND.code(), Fault.NOT_FOUND.title());
        else response.data(json.queryResponse(config, backend.type(key, config)));
    }

    private @Nullable Config served(Request request, ConfigKey key) {
        return backend.read(
                key, request.clientIp(), ownTag(request), request.fields().text("tag"));
    }

    private void detail(Request request, Response response) {
        ConfigKey key = request.configKey();
        Config config = backend.store().get(key);
        if (config == null) {
            if (request.api() != Api.V1) throw Fault.NOT_FOUND.because(ConfigRequests.NOT_FOUND);
            // Scripts tell by the empty body that there is no such config.
            response.text("");
            return;
        }
        response.data(json.withContent(config, out -> {
            Shapes.summary(out, request.api(), key, config);
            Shapes.details(out, config);
        }));
    }

    private void catalog(Request request, Response response) {
        Config config = backend.store().get(request.configKey());
        ByteString data = config == null
                ? Shapes.NULL
                : Json.object(out -> {
                    out.writeStringField("type", config.attributes().type());
                    Shapes.details(out, config);
                });
        Replies.wrapped(request, response, null, data);
    }

    private void publish(Request request, Response response) {
        Fields fields = request.fields();
        Publication publication = ConfigRequests.publication(
                writtenKey(request), fields, fields, headerOrParameter(request, "casMd5"), author(request));
        response.trueAfter(backend.publish(publication, fields, headerOrParameter(request, "betaIps")));
    }

    private void remove(Request request, Response response) {
        Fields fields = request.fields().withDefault("betaIps", headerOrParameter(request, "betaIps"));
        response.trueAfter(backend.remove(writtenKey(request), fields, author(request)));
    }

    private static ConfigKey writtenKey(Request request) {
        for (String operation : OTHER_OPERATIONS) {
            if (!request.fields().text(operation, "false").equalsIgnoreCase("false")) {
                throw Fault.UNSUPPORTED.because(
                        "'" + operation + "' is not supported on this route; nothing was changed");
            }
        }
        return request.configKey();
    }
}
