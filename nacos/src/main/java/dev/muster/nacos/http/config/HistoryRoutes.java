package dev.muster.nacos.http.config;

import static dev.muster.access.Action.READ;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.muster.config.Change;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigStore;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.ConfigJson;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.Page;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.time.Instant;

/** Reading a config's history. An update or deletion shows the content from before it. */
final class HistoryRoutes {
    private static final int MAX_PAGE_SIZE = 500;

    private final ConfigStore configs;
    private final ConfigJson json;

    HistoryRoutes(ConfigStore configs, ConfigJson json) {
        this.json = json;
        this.configs = configs;
    }

    void addTo(Routes routes) {
        routes.add(
                        HttpMethod.GET,
                        Guard.user(READ, Request::configResource),
                        this::list,
                        "/v2/cs/history/list",
                        "/v3/admin/cs/history/list")
                .add(
                        HttpMethod.GET,
                        Guard.user(READ, Request::configResource),
                        this::detail,
                        "/v2/cs/history",
                        "/v3/admin/cs/history")
                .add(HttpMethod.GET, Guard.user(READ, Request::configResource), this::listOrDetail, "/v1/cs/history");
    }

    private void listOrDetail(Request request, Response response) {
        if (request.fields().has("search")) list(request, response);
        else detail(request, response);
    }

    private void list(Request request, Response response) {
        ConfigKey key = request.configKey();
        Page asked = Page.of(request.fields(), 100);
        Page page = new Page(asked.number(), Math.max(1, Math.min(asked.size(), MAX_PAGE_SIZE)));
        response.after(
                configs.history(key, page.skip(), page.size()),
                found -> response.data(Json.object(out -> {
                    out.writeNumberField("totalCount", found.total());
                    out.writeNumberField("pageNumber", page.number());
                    out.writeNumberField("pagesAvailable", (found.total() + page.size() - 1) / page.size());
                    out.writeArrayFieldStart("pageItems");
                    for (Change change : found.changes()) {
                        out.writeStartObject();
                        write(out, request.api(), key, change);
                        out.writeEndObject();
                    }
                    out.writeEndArray();
                })));
    }

    private void detail(Request request, Response response) {
        ConfigKey key = request.configKey();
        long id = request.fields().whole("nid", 1, Long.MAX_VALUE);
        response.after(configs.change(key, id), found -> {
            Change change = found.orElseThrow(() -> Fault.NOT_FOUND.because("the config's history has no entry " + id));
            response.data(json.withContent(change.config(), out -> write(out, request.api(), key, change)));
        });
    }

    private static void write(JsonGenerator out, Api api, ConfigKey key, Change change) throws IOException {
        out.writeStringField("id", Long.toString(change.id()));
        String operation = switch (change.kind()) {
            case CREATE -> "I";
            case UPDATE -> "U";
            case DELETE -> "D";
        };
        out.writeStringField("opType", operation);
        out.writeStringField("publishType", "formal");
        out.writeStringField("srcUser", change.author().user());
        out.writeStringField("srcIp", change.author().ip());
        if (api == Api.V3) {
            ConfigRoutes.writeSummary(out, key, change.config());
            out.writeNumberField("createTime", change.timeMs());
            out.writeNumberField("modifyTime", change.timeMs());
        } else {
            String time = Instant.ofEpochMilli(change.timeMs()).toString();
            out.writeStringField("tenant", key.namespace());
            out.writeStringField("group", key.group());
            out.writeStringField("dataId", key.dataId());
            out.writeStringField("md5", change.config().md5());
            out.writeStringField("appName", change.config().attributes().appName());
            out.writeStringField("createdTime", time);
            out.writeStringField("lastModifiedTime", time);
        }
    }
}
