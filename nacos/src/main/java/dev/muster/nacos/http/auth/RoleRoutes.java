package dev.muster.nacos.http.auth;

import static dev.muster.access.Action.READ;
import static dev.muster.access.Action.WRITE;

import com.google.protobuf.ByteString;
import dev.muster.access.accounts.AccountChange;
import dev.muster.access.accounts.AccountStore;
import dev.muster.access.accounts.Accounts.Binding;
import dev.muster.access.accounts.Accounts.Permission;
import dev.muster.access.rights.ResourcePattern;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.AccessBackend;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Roles, and what they allow. */
final class RoleRoutes {
    private static final String V1_ROLES = "/v1/auth/roles";
    private static final String V3_ROLES = "/v3/auth/role";
    private static final String V1_PERMISSIONS = "/v1/auth/permissions";
    private static final String V3_PERMISSIONS = "/v3/auth/permission";
    /** The widest column that Nacos's schemas have had. A database with a narrower one refuses what does not fit. */
    private static final int MAX_RESOURCE = 512;

    private final AccountStore store;

    RoleRoutes(AccessBackend access) {
        this.store = access.store();
    }

    void addTo(Routes routes) {
        Guard<Request> read = Guard.administrator(READ);
        Guard<Request> write = Guard.administrator(WRITE);
        routes.add(HttpMethod.POST, write, this::bind, V1_ROLES, V3_ROLES)
                .add(HttpMethod.DELETE, write, this::unbind, V1_ROLES, V3_ROLES)
                .add(HttpMethod.GET, read, this::listRoles, V1_ROLES, V3_ROLES + "/list")
                .add(HttpMethod.GET, read, this::searchRoles, V1_ROLES + "/search", V3_ROLES + "/search")
                .add(HttpMethod.POST, write, this::grant, V1_PERMISSIONS, V3_PERMISSIONS)
                .add(HttpMethod.DELETE, write, this::revoke, V1_PERMISSIONS, V3_PERMISSIONS)
                .add(HttpMethod.GET, read, this::listPermissions, V1_PERMISSIONS, V3_PERMISSIONS + "/list")
                .add(HttpMethod.GET, read, this::isGranted, V3_PERMISSIONS)
                .addWhen("resource", HttpMethod.GET, read, this::isGranted, V1_PERMISSIONS);
    }

    private void bind(Request request, Response response) {
        Binding binding = new Binding(
                request.fields().required("username"),
                AccountRequests.storable(request.fields(), "role", AccountRequests.MAX_NAME));
        AccountRequests.done(request, response, store.change(new AccountChange.Bind(binding)), "add role ok!");
    }

    private void unbind(Request request, Response response) {
        String role = request.fields().required("role");
        String username = request.fields().text("username");
        AccountChange change = username.isEmpty()
                ? new AccountChange.DeleteRole(role)
                : new AccountChange.Unbind(new Binding(username, role));
        AccountRequests.done(request, response, store.change(change), "delete role of user " + username + " ok!");
    }

    private void listRoles(Request request, Response response) {
        Predicate<String> user = AccountRequests.filter(request, "username");
        Predicate<String> role = AccountRequests.filter(request, "role");
        AccountRequests.page(
                request,
                response,
                AccountRequests.accounts(store).bindings().stream()
                        .filter(binding -> user.test(binding.username()) && role.test(binding.role())),
                binding -> Map.of("role", binding.role(), "username", binding.username()));
    }

    private void searchRoles(Request request, Response response) {
        AccountRequests.names(
                request,
                response,
                "role",
                AccountRequests.accounts(store).bindings().stream().map(Binding::role));
    }

    private void grant(Request request, Response response) {
        Permission permission = permission(request.fields());
        if (ResourcePattern.parse(AccountRequests.storable(request.fields(), "resource", MAX_RESOURCE)) == null) {
            throw Fields.invalid(
                    "resource",
                    "namespace:group:config/name or namespace:group:naming/name, with * for any text",
                    permission.resource());
        }
        if (!List.of("r", "w", "rw").contains(permission.action()))
            throw Fields.invalid("action", "r, w or rw", permission.action());
        AccountRequests.done(
                request, response, store.change(new AccountChange.Grant(permission)), "add permission ok!");
    }

    private void revoke(Request request, Response response) {
        AccountChange change = new AccountChange.Revoke(permission(request.fields()));
        AccountRequests.done(request, response, store.change(change), "delete permission ok!");
    }

    private void listPermissions(Request request, Response response) {
        Predicate<String> role = AccountRequests.filter(request, "role");
        AccountRequests.page(
                request,
                response,
                AccountRequests.accounts(store).permissions().stream().filter(row -> role.test(row.role())),
                row -> Map.of("role", row.role(), "resource", row.resource(), "action", row.action()));
    }

    private void isGranted(Request request, Response response) {
        Permission asked = permission(request.fields());
        boolean granted = AccountRequests.accounts(store).permissionsOf(asked.role()).stream()
                .anyMatch(row ->
                        row.resource().equals(asked.resource()) && row.action().contains(asked.action()));
        // In the envelope of v3, also in v1.
        response.enveloped(ByteString.copyFromUtf8(Boolean.toString(granted)));
    }

    private static Permission permission(Fields fields) {
        return new Permission(fields.required("role"), fields.required("resource"), fields.required("action"));
    }
}
