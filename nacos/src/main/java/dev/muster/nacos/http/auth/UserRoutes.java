package dev.muster.nacos.http.auth;

import static dev.muster.access.Action.READ;
import static dev.muster.access.Action.WRITE;

import dev.muster.access.accounts.AccountChange;
import dev.muster.access.accounts.AccountStore;
import dev.muster.access.accounts.Accounts;
import dev.muster.access.accounts.Accounts.Binding;
import dev.muster.access.accounts.Accounts.User;
import dev.muster.access.login.Logins;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.AccessBackend;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import io.vertx.core.http.HttpMethod;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** Users and their passwords. */
final class UserRoutes {
    private static final String V1 = "/v1/auth/users";
    private static final String V3 = "/v3/auth/user";

    private final AccountStore store;
    private final Logins logins;

    UserRoutes(AccessBackend access) {
        this.store = access.store();
        this.logins = access.logins();
    }

    void addTo(Routes routes) {
        routes.add(HttpMethod.POST, Guard.administrator(WRITE), this::create, V1, V3)
                .add(HttpMethod.PUT, Guard.anyUser(WRITE), this::changePassword, V1, V3)
                .add(HttpMethod.DELETE, Guard.administrator(WRITE), this::delete, V1, V3)
                .add(HttpMethod.GET, Guard.administrator(READ), this::list, V1, V3 + "/list")
                .add(HttpMethod.GET, Guard.administrator(READ), this::search, V1 + "/search", V3 + "/search");
    }

    private void create(Request request, Response response) {
        String username = AccountRequests.storable(request.fields(), "username", AccountRequests.MAX_NAME);
        CompletableFuture<?> change = hash(request, username, "password")
                .thenCompose(hash -> store.change(new AccountChange.CreateUser(username, hash)));
        AccountRequests.done(request, response, change, "create user ok!");
    }

    private void changePassword(Request request, Response response) {
        String username = request.fields().required("username");
        if (!username.equals(request.caller().name()) && !request.caller().isAdministrator())
            throw Fault.DENIED.because("only an administrator may change another user's password");
        CompletableFuture<?> change = hash(request, username, "newPassword")
                .thenCompose(hash -> store.change(new AccountChange.SetPassword(username, hash)));
        AccountRequests.done(request, response, change, "update user ok!");
    }

    private void delete(Request request, Response response) {
        AccountChange change = new AccountChange.DeleteUser(request.fields().required("username"));
        AccountRequests.done(request, response, store.change(change), "delete user ok!");
    }

    /** Without the password hashes, which Nacos lists: tokens are keyed with them. */
    private void list(Request request, Response response) {
        Accounts accounts = AccountRequests.accounts(store);
        Predicate<String> wanted = AccountRequests.filter(request, "username");
        AccountRequests.page(
                request,
                response,
                accounts.users().stream().filter(user -> wanted.test(user.name())),
                user -> Map.of(
                        "username", user.name(),
                        "enabled", user.enabled(),
                        "roles",
                                accounts.bindingsOf(user.name()).stream()
                                        .map(Binding::role)
                                        .toList()));
    }

    private void search(Request request, Response response) {
        AccountRequests.names(
                request,
                response,
                "username",
                AccountRequests.accounts(store).users().stream().map(User::name));
    }

    private CompletableFuture<String> hash(Request request, String username, String parameter) {
        String password = request.fields().exact(parameter);
        if (password == null || password.isBlank()) throw Fields.missing(parameter);
        return logins.hash(username, password, request.door().clientAddress(request.http()));
    }
}
