package dev.muster.nacos.http.naming;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.muster.nacos.http.Request;
import dev.muster.nacos.wire.Fields;
import java.net.URLDecoder;

/** Reads the few routes that take a name in their path. */
final class Paths {
    private Paths() {}

    /** What follows {@code prefix}, unescaped. */
    static String below(String prefix, Request request) {
        String path = requireNonNull(request.http().path());
        String rest = path.substring(path.indexOf(prefix) + prefix.length());
        try {
            // A plus stands for a space only in a query.
            return URLDecoder.decode(rest.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw Fields.invalid("the path", "percent-encoded", rest);
        }
    }
}
