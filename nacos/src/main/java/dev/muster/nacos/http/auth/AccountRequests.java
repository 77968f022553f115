package dev.muster.nacos.http.auth;

import dev.muster.access.accounts.AccountException;
import dev.muster.access.accounts.AccountStore;
import dev.muster.access.accounts.Accounts;
import dev.muster.access.login.LoginException;
import dev.muster.access.rights.Glob;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.Page;
import io.vertx.core.json.jackson.JacksonCodec;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What the routes about users, roles and permissions share. */
final class AccountRequests {
    /** The width of the columns for user and role names. */
    static final int MAX_NAME = 50;

    private static final int DEFAULT_PAGE_SIZE = 100;

    private AccountRequests() {}

    static Accounts accounts(AccountStore store) {
        Accounts accounts = store.accounts();
        if (accounts == null)
            throw Fault.UNAVAILABLE.because(
                    String.valueOf(LoginException.unsure().getMessage()));
        return accounts;
    }

    /** Text that is to be stored. Old MySQL tables hold no character beyond the first 65,536. */
    static String storable(Fields fields, String parameter, int maxLength) {
        String text = fields.required(parameter);
        if (text.length() > maxLength
                || text.chars().anyMatch(c -> Character.isISOControl(c) || Character.isSurrogate((char) c))) {
            throw Fields.invalid(
                    parameter, "at most " + maxLength + " characters, with no control character or emoji", text);
        }
        return text;
    }

    /** With {@code search=blur}, a {@code *} in the parameter stands for any text. Without the parameter, all pass. */
    static Predicate<String> filter(Request request, String parameter) {
        String wanted = request.fields().text(parameter);
        if (wanted.isEmpty()) return any -> true;
        return request.fields().text("search").equalsIgnoreCase("blur") ? new Glob(wanted)::matches : wanted::equals;
    }

    static <T> void page(Request request, Response response, Stream<T> rows, Function<T, Map<String, ?>> item) {
        Page page = Page.of(request.fields(), DEFAULT_PAGE_SIZE);
        response.dataLater(() -> {
            List<T> all = rows.toList();
            return Json.object(page.members(all.size(), out -> {
                for (T row : page.cut(all)) JacksonCodec.encodeJson(item.apply(row), out);
            }));
        });
    }

    /** The names that contain the parameter. */
    static void names(Request request, Response response, String parameter, Stream<String> names) {
        Glob wanted = new Glob("*" + request.fields().text(parameter) + "*");
        response.dataLater(() -> Json.value(out -> JacksonCodec.encodeJson(
                names.filter(wanted::matches).distinct().sorted().toList(), out)));
    }

    /** Answers with Nacos's words for success, which scripts look for. */
    static void done(Request request, Response response, CompletableFuture<?> change, String words) {
        CompletableFuture<?> checked = change.exceptionally(failure -> {
            Throwable cause = failure.getCause() instanceof AccountException inner ? inner : failure;
            throw cause instanceof AccountException
                    ? Fault.INVALID.because(String.valueOf(cause.getMessage()))
                    : request.door().gate().refusal(failure);
        });
        response.after(checked, changed -> {
            if (request.api() != Api.V1) {
                response.data(Json.value(out -> out.writeString(words)));
                return;
            }
            response.json(Json.object(out -> {
                out.writeNumberField("code", 200);
                out.writeStringField("message", words);
                out.writeStringField("data", words);
            }));
        });
    }
}
