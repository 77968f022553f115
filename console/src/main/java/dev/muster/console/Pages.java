package dev.muster.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the console's files from the class path. Each is read when it is first asked for, and then kept. One event loop. */
final class Pages {
    /** For everything but the page itself: nothing in it runs, loads or is framed. */
    static final String INERT = "default-src 'none'; frame-ancestors 'none'";

    static final String POLICY_HEADER = "Content-Security-Policy";

    /** With Trusted Types, the browser itself refuses to take a string as markup. */
    private static final String PAGE_POLICY =
            INERT + "; script-src 'self' 'sha256-%s'; style-src 'self'; img-src 'self';"
                    + " connect-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script';"
                    + " trusted-types default xml";

    private static final Logger logger = LoggerFactory.getLogger(Pages.class);
    private static final String PAGE = "/index.html";
    private static final Pattern IMPORT_MAP =
            Pattern.compile("<script type=\"importmap\">(.*?)</script>", Pattern.DOTALL);

    /** Only a file's name may hold a dot, so no path leads out of the folder, and each file has one spelling. */
    private static final Pattern PATH = Pattern.compile("(?:/[\\w-]+){1,6}(?:\\.\\w+)?\\.(\\w+)");

    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html;charset=UTF-8",
            "css", "text/css;charset=UTF-8",
            "js", "text/javascript;charset=UTF-8",
            "mjs", "text/javascript;charset=UTF-8",
            "svg", "image/svg+xml",
            "png", "image/png");

    private record File(Buffer content, String type, String tag, String policy) {}

    private final Context context;
    private final Map<String, File> files = new HashMap<>();

    Pages(Context context) {
        this.context = context;
    }

    void serve(HttpServerRequest request) {
        HttpServerResponse response = request.response();
        String path = "/".equals(request.path()) ? PAGE : String.valueOf(request.path());
        if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
            refuse(response.putHeader(HttpHeaders.ALLOW, "GET, HEAD"), 405, "The API is on the node's main port.");
        } else if (files.containsKey(path)) {
            send(request, files.get(path));
        } else {
            context.executeBlocking(() -> read(path), false)
                    .onComplete(
                            file -> {
                                if (file != null) files.put(path, file);
                                send(request, file);
                            },
                            failure -> {
                                logger.warn("The console cannot read its file {}", path, failure);
                                refuse(response, 500, "The file cannot be read; the node's log says why.");
                            });
        }
    }

    /** The browser asks each time whether its copy is good, so that an upgrade never mixes old and new files. */
    private static void send(HttpServerRequest request, @Nullable File file) {
        HttpServerResponse response = request.response();
        if (file == null) {
            refuse(response, 404, "The console is at /, and the API is on the node's main port.");
            return;
        }
        response.putHeader(POLICY_HEADER, file.policy)
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache")
                .putHeader(HttpHeaders.ETAG, file.tag);
        if (file.tag.equals(request.getHeader(HttpHeaders.IF_NONE_MATCH)))
            response.setStatusCode(304).end();
        else response.putHeader(HttpHeaders.CONTENT_TYPE, file.type).end(file.content);
    }

    private static void refuse(HttpServerResponse response, int status, String text) {
        response.setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain;charset=UTF-8")
                .end(text + "\n");
    }

    private static @Nullable File read(String path) throws IOException, NoSuchAlgorithmException {
        Matcher name = PATH.matcher(path);
        String type = name.matches() ? TYPES.get(name.group(1)) : null;
        if (type == null) return null;
        try (InputStream in = Pages.class.getResourceAsStream("web" + path)) {
            if (in == null) return null;
            byte[] content = in.readAllBytes();
            String policy = path.equals(PAGE) ? policyOf(new String(content, UTF_8)) : INERT;
            return new File(Buffer.buffer(content), type, '"' + sha256(content) + '"', policy);
        }
    }

    /** An import map can only be inline, so the policy names it by its hash. A browser hashes it with LF line ends. */
    private static String policyOf(String page) throws IOException, NoSuchAlgorithmException {
        Matcher map = IMPORT_MAP.matcher(page);
        if (!map.find()) throw new IOException("the page has no import map");
        return PAGE_POLICY.formatted(sha256(map.group(1).replace("\r\n", "\n").getBytes(UTF_8)));
    }

    private static String sha256(byte[] bytes) throws NoSuchAlgorithmException {
        return Base64.getEncoder()
                .encodeToString(MessageDigest.getInstance("SHA-256").digest(bytes));
    }
}
