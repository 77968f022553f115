package dev.muster.sql.tables;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.muster.access.accounts.Accounts;
import dev.muster.access.accounts.Accounts.Binding;
import dev.muster.access.accounts.Accounts.Permission;
import dev.muster.access.accounts.Accounts.User;
import dev.muster.sql.jdbc.Layout;
import dev.muster.sql.jdbc.Sql;
import dev.muster.sql.jdbc.Sql.Text;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The users, their roles and the roles' permissions, always read whole. */
public final class AccountTables {
    private static final String USERS = "users";
    private static final String ROLES = "roles";
    private static final String PERMISSIONS = "permissions";

    static final Map<String, List<String>> COLUMNS = Map.of(
            USERS, List.of("username", "password", "enabled"),
            ROLES, List.of("username", "role"),
            PERMISSIONS, List.of("role", "resource", "action"));

    private AccountTables() {}

    public static Accounts read(Sql sql, Layout layout) throws SQLException {
        return Accounts.of(
                rows(sql, layout, USERS, row -> new User(Sql.text(row, 1), Sql.text(row, 2), row.getBoolean(3))),
                rows(sql, layout, ROLES, row -> new Binding(Sql.text(row, 1), Sql.text(row, 2))),
                rows(
                        sql,
                        layout,
                        PERMISSIONS,
                        row -> new Permission(Sql.text(row, 1), Sql.text(row, 2), Sql.text(row, 3))));
    }

    static void write(Changes changes, Layout layout, Accounts before, Accounts after) throws SQLException {
        for (User user : before.users()) {
            if (after.user(user.name()) == null) changes.delete(USERS, matching(layout, USERS, List.of(user.name())));
        }
        for (User user : after.users()) {
            User old = before.user(user.name());
            Map<String, Object> values = values(USERS, List.of(user.name(), user.passwordHash(), user.enabled()));
            if (old == null) changes.insert(Changes.Phase.ROWS, USERS, values);
            else if (!old.equals(user)) changes.update(USERS, values, matching(layout, USERS, List.of(user.name())));
        }
        write(changes, layout, ROLES, before.bindings(), after.bindings(), it -> List.of(it.username(), it.role()));
        write(
                changes,
                layout,
                PERMISSIONS,
                before.permissions(),
                after.permissions(),
                it -> List.of(it.role(), it.resource(), it.action()));
    }

    private static <T> void write(
            Changes changes,
            Layout layout,
            String table,
            Collection<T> before,
            Collection<T> after,
            Function<T, List<Object>> columns)
            throws SQLException {
        Set<T> gone = new HashSet<>(before);
        for (T row : after) {
            if (!gone.remove(row)) changes.insert(Changes.Phase.ROWS, table, values(table, columns.apply(row)));
        }
        for (T row : gone) changes.delete(table, matching(layout, table, columns.apply(row)));
    }

    private static <T> List<T> rows(Sql sql, Layout layout, String table, Sql.Mapper<T> mapper) throws SQLException {
        if (!layout.has(table)) return List.of();
        return sql.list("SELECT " + String.join(", ", columns(table)) + " FROM " + table, List.of(), mapper);
    }

    private static Map<String, Object> values(String table, List<Object> row) {
        Map<String, Object> values = new HashMap<>();
        for (int i = 0; i < row.size(); i++) values.put(columns(table).get(i), row.get(i));
        return values;
    }

    private static Text matching(Layout layout, String table, List<Object> firstColumns) {
        return new Text(
                columns(table).stream()
                        .limit(firstColumns.size())
                        .map(layout.dialect()::exactly)
                        .collect(joining(" AND ")),
                firstColumns);
    }

    private static List<String> columns(String table) {
        return requireNonNull(COLUMNS.get(table));
    }
}
