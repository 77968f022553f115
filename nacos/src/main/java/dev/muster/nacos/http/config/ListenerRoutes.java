package dev.muster.nacos.http.config;

import static dev.muster.access.Action.READ;

import com.google.protobuf.ByteString;
import dev.muster.cluster.Questions;
import dev.muster.config.ConfigKey;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.http.config.ListenerCensus.Listening;
import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NameRule;
import dev.muster.nacos.wire.Resources;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who listens, and which version each holds. A caller sees only the listeners of configs that it may read. */
final class ListenerRoutes {
    private static final int MAX_IP = 128;

    /** Nacos's spelling. */
    private static final String V1_STATUS = "lisentersGroupkeyStatus";

    private final Questions questions;

    ListenerRoutes(Questions questions) {
        this.questions = questions;
    }

    void addTo(Routes routes) {
        Guard<Request> config = ConfigRoutes.USER_READS;
        Guard<Request> user = Guard.anyUser(READ);
        routes.add(
                        HttpMethod.GET,
                        config,
                        (request, response) -> ofConfig(request, response, aggregates(request)),
                        ConfigRoutes.V1 + "/listener",
                        ConfigRoutes.ADMIN + "/listener")
                .add(
                        HttpMethod.GET,
                        config,
                        (request, response) -> ofConfig(request, response, false),
                        "/v1/cs/communication/configWatchers")
                .add(
                        HttpMethod.GET,
                        user,
                        (request, response) -> atAddress(request, response, aggregates(request)),
                        "/v1/cs/listener",
                        "/v3/admin/cs/listener")
                .add(
                        HttpMethod.GET,
                        user,
                        (request, response) -> atAddress(request, response, false),
                        "/v1/cs/communication/watcherConfigs")
                .add(
                        HttpMethod.GET,
                        user,
                        (request, response) -> metrics(request, response, true),
                        "/v1/cs/metrics/cluster",
                        "/v3/admin/cs/metrics/cluster")
                .add(
                        HttpMethod.GET,
                        user,
                        (request, response) -> metrics(request, response, false),
                        "/v1/cs/metrics/current",
                        "/v3/admin/cs/metrics/ip");
    }

    private static boolean aggregates(Request request) {
        return request.fields().bool("aggregation", true);
    }

    private void ofConfig(Request request, Response response, boolean wholeCluster) {
        response.after(
                ListenerCensus.ask(questions, request.configKey(), ""),
                answers -> response.dataLater(() -> {
                    ListenerCensus.Result result = ListenerCensus.read(answers, wholeCluster);
                    return status(
                            request.api(),
                            "config",
                            result,
                            result.listeners(),
                            one -> one.client().ip());
                }));
    }

    private void atAddress(Request request, Response response, boolean wholeCluster) {
        Fields fields = request.fields();
        String parameter = request.api().configNamespace();
        boolean everywhere = fields.bool("all", false) || !fields.has(parameter);
        String namespace = NameRule.namespace(fields, parameter);
        response.after(
                ListenerCensus.ask(questions, null, ip(fields)),
                answers -> response.dataLater(() -> {
                    ListenerCensus.Result result = ListenerCensus.read(answers, wholeCluster);
                    List<Listening> shown = readable(request, result)
                            .filter(one -> everywhere || one.key().namespace().equals(namespace))
                            .toList();
                    return status(request.api(), "ip", result, shown, one -> groupKey(one.key()));
                }));
    }

    /** For each gRPC connection from the address, JSON inside a string as in Nacos, but from what the server knows. */
    private void metrics(Request request, Response response, boolean wholeCluster) {
        ConfigKey asked = request.fields().has("dataId") ? request.configKey() : null;
        response.after(
                ListenerCensus.ask(questions, null, ip(request.fields())),
                answers -> response.dataLater(() -> {
                    Map<String, List<Listening>> byConnection = readable(
                                    request, ListenerCensus.read(answers, wholeCluster))
                            .filter(one -> !one.client().connectionId().isEmpty())
                            .collect(Collectors.groupingBy(one -> one.client().connectionId()));
                    return Json.object(out -> {
                        for (Map.Entry<String, List<Listening>> connection : byConnection.entrySet()) {
                            Json.text(out, connection.getKey(), metrics(connection.getValue(), asked));
                        }
                    });
                }));
    }

    private static ByteString metrics(List<Listening> listens, @Nullable ConfigKey asked) {
        return Json.object(out -> {
            out.writeStringField("listenConfigSize", Integer.toString(listens.size()));
            out.writeStringField("clientVersion", listens.get(0).client().version());
            out.writeObjectFieldStart("metricValues");
            for (Listening one : listens) {
                if (one.key().equals(asked)) out.writeStringField(groupKey(one.key()), one.md5());
            }
            out.writeEndObject();
        });
    }

    /** Nacos's map has one md5 for each name, so of several it shows one that is out of date. The list has them all. */
    private static ByteString status(
            Api api,
            String queryType,
            ListenerCensus.Result result,
            List<Listening> shown,
            Function<Listening, String> name) {
        Map<String, String> md5s = new TreeMap<>();
        for (Listening one : shown) {
            if (one.md5().equals(one.servedMd5())) md5s.putIfAbsent(name.apply(one), one.md5());
            else md5s.put(name.apply(one), one.md5());
        }
        if (api == Api.V1) {
            return Json.object(out -> {
                out.writeNumberField("collectStatus", 200);
                Json.field(out, V1_STATUS, md5s);
            });
        }
        Json.Writer members = out -> {
            out.writeStringField("queryType", queryType);
            Json.field(out, "listenersStatus", md5s);
            out.writeBooleanField("truncated", result.truncated());
            Json.field(out, "silentNodes", result.silentNodes());
        };
        return Json.object(
                members,
                "listeners",
                Shapes.array(Shapes.objects(shown, one -> out -> ListenerCensus.write(out, one))));
    }

    private static Stream<Listening> readable(Request request, ListenerCensus.Result result) {
        return result.listeners().stream().filter(one -> request.caller().may(READ, Resources.of(one.key())));
    }

    private static String ip(Fields fields) {
        if (!fields.has("ip")) throw Fields.missing("ip");
        return ConfigRequests.bounded(fields, "ip", MAX_IP);
    }

    private static String groupKey(ConfigKey key) {
        return key.dataId() + "+" + key.group() + "+" + key.namespace();
    }
}
