package dev.muster.acceptance.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpResponse;

/** An HTTP response. Its assertions fail with the request and the reply in the message. */
public final class Reply {
    private static final int CHARS_SHOWN = 500;

    private final HttpResponse<byte[]> response;
    private final String parameters;

    Reply(HttpResponse<byte[]> response, String parameters) {
        this.response = response;
        this.parameters = parameters;
    }

    public int status() {
        return response.statusCode();
    }

    /** The empty string if the header is absent. */
    public String header(String name) {
        return response.headers().firstValue(name).orElse("");
    }

    public byte[] bytes() {
        return response.body();
    }

    public String text() {
        return new String(bytes(), UTF_8);
    }

    public JsonNode json() {
        return Json.parse(text());
    }

    public Reply ok() {
        return hasStatus(200);
    }

    public Reply hasStatus(int status) {
        assertThat(status()).as(this::toString).isEqualTo(status);
        return this;
    }

    /** Asserts the status and the {@code code} of a v2 or v3 envelope. */
    public Reply hasCode(int status, int code) {
        assertThat(hasStatus(status).json().path("code").asInt(-1))
                .as(this::toString)
                .isEqualTo(code);
        return this;
    }

    /** Asserts that a v2 or v3 envelope reports success, and unwraps it. */
    public JsonNode data() {
        return hasCode(200, 0).json().path("data");
    }

    @Override
    public String toString() {
        return "%s %s %s -> %d %s"
                .formatted(
                        response.request().method(), response.uri().getPath(), cut(parameters), status(), cut(text()));
    }

    private static String cut(String text) {
        return text.length() <= CHARS_SHOWN ? text : text.substring(0, CHARS_SHOWN) + "...";
    }
}
