package dev.muster.nacos.http.config;

import static dev.muster.access.Action.READ;
import static dev.muster.access.Action.WRITE;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.muster.config.Attributes;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.ConfigBackend;
import dev.muster.nacos.wire.ConfigJson;
import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import io.netty.handler.codec.DateFormatter;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.util.Date;
import java.util.List;

/** Reading, publishing and removing one config. */
final class ConfigRoutes {
    private static final String[] CLIENT = {"/v1/cs/configs", "/v2/cs/config"};
    private static final String ADMIN = "/v3/admin/cs/config";

    /** In v1 each of these turns the route into another operation, which must not be mistaken for the plain one. */
    private static final List<String> OTHER_OPERATIONS =
            List.of("show", "search", "export", "exportV2", "beta", "import", "clone", "delType");

    private final ConfigBackend backend;
    private final ConfigJson json;

    ConfigRoutes(ConfigBackend backend) {
        this.json = backend.json();
        this.backend = backend;
    }

    void addTo(Routes routes) {
        Guard<Request> read = Guard.client(READ, Request::configResource);
        Guard<Request> write = Guard.client(WRITE, Request::configResource);
        routes.add(HttpMethod.GET, read, this::content, CLIENT)
                .add(HttpMethod.GET, read, this::forClient, "/v3/client/cs/config")
                .add(HttpMethod.POST, write, this::publish, CLIENT)
                .add(HttpMethod.DELETE, write, this::remove, CLIENT)
                .add(HttpMethod.GET, Guard.user(READ, Request::configResource), this::detail, ADMIN)
                .add(HttpMethod.POST, Guard.user(WRITE, Request::configResource), this::publish, ADMIN)
                .add(HttpMethod.DELETE, Guard.user(WRITE, Request::configResource), this::remove, ADMIN);
    }

    /** What the admin routes of v3 show of any version. */
    static void writeSummary(JsonGenerator out, ConfigKey key, Config config) throws IOException {
        out.writeStringField("namespaceId", key.namespace());
        out.writeStringField("groupName", key.group());
        out.writeStringField("dataId", key.dataId());
        out.writeStringField("md5", config.md5());
        out.writeStringField("type", config.attributes().type());
        out.writeStringField("appName", config.attributes().appName());
    }

    @SuppressWarnings("JavaUtilDate") // Netty's formatter takes nothing else.
    private void content(Request request, Response response) {
        Config config = existing(request);
        Attributes attributes = config.attributes();
        response.header("Content-MD5", config.md5())
                .header("Config-Type", attributes.type())
                .header(HttpHeaders.LAST_MODIFIED, DateFormatter.format(new Date(config.modifiedMs())));
        if (!attributes.encryptedDataKey().isEmpty())
            response.header("Encrypted-Data-Key", attributes.encryptedDataKey());
        if (request.api() == Api.V1) response.text(config.content());
        else response.data(json.content(config));
    }

    private void forClient(Request request, Response response) {
        Config config = backend.config(key(request), "");
        if (config == null) response.softFailure(Fault.NOT_FOUND.code(), Fault.NOT_FOUND.title());
        else response.data(json.queryResponse(config));
    }

    private void detail(Request request, Response response) {
        ConfigKey key = key(request);
        Config config = existing(request);
        response.data(json.withContent(config, out -> {
            out.writeStringField("id", Long.toString(config.id()));
            writeSummary(out, key, config);
            out.writeStringField("desc", config.attributes().description());
            out.writeStringField("configTags", config.attributes().tags());
            out.writeStringField("createUser", config.author().user());
            out.writeStringField("createIp", config.author().ip());
            out.writeNumberField("createTime", config.createdMs());
            out.writeNumberField("modifyTime", config.modifiedMs());
        }));
    }

    private void publish(Request request, Response response) {
        Fields fields = request.fields();
        Fields headers = request.headers("casMd5", "betaIps");
        ConfigRequests.refuseGray(headers);
        // Nacos reads only the header, and so overwrites blindly when a script sends the parameter.
        String casMd5 = headers.text("casMd5", fields.text("casMd5"));
        response.trueAfter(
                backend.publish(ConfigRequests.publication(key(request), fields, fields, casMd5, request.clientIp())));
    }

    private void remove(Request request, Response response) {
        ConfigRequests.refuseGray(request.fields());
        response.trueAfter(
                backend.store().remove(key(request), ConfigRequests.author(request.fields(), request.clientIp())));
    }

    private Config existing(Request request) {
        Config config = backend.config(key(request), request.fields().text("tag"));
        if (config == null) throw Fault.NOT_FOUND.because(ConfigRequests.NOT_FOUND);
        return config;
    }

    private static ConfigKey key(Request request) {
        for (String operation : OTHER_OPERATIONS) {
            if (!request.fields().text(operation, "false").equals("false")) {
                throw Fault.UNSUPPORTED.because(
                        "the operation that '" + operation + "' asks for is not supported; nothing was changed");
            }
        }
        return request.configKey();
    }
}
