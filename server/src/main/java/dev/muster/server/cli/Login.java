package dev.muster.server.cli;

import dev.muster.access.login.Administrator;
import dev.muster.access.login.PasswordFiles;
import dev.muster.server.remote.NacosClient;
import dev.muster.server.remote.NacosClient.Credentials;
import dev.muster.server.settings.AccessSettings;
import dev.muster.server.settings.PortSettings;
import dev.muster.server.settings.SettingException;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The node that a command asks through the Nacos API, and the user that it asks as. No option takes a password. */
final class Login {
    private static final String PASSWORD_VARIABLE = "MUSTER_PASSWORD";

    @Mixin
    Target target = new Target();

    @Option(
            names = {"-u", "--user"},
            paramLabel = "NAME",
            description = "Default: MUSTER_USER, or nacos. The password comes from " + PASSWORD_VARIABLE
                    + ", from the local node's own, or from a prompt.")
    String user = variable("MUSTER_USER").orElse(Administrator.NAME);

    NacosClient client() throws IOException {
        Optional<String> password = variable(PASSWORD_VARIABLE);
        // The local node's password is never sent to an address that was typed.
        if (password.isEmpty() && target.address == null && user.equals(Administrator.NAME)) password = localPassword();
        Credentials credentials = new Credentials(user, password.orElseGet(() -> prompt(user, PASSWORD_VARIABLE)));
        NodeHttp http = target.tls.open(target.options, target.address);
        return new NacosClient(
                http.client(),
                http.uri(target.node(), PortSettings.contextPath(target.options.settings())),
                credentials);
    }

    static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
    }

    @SuppressWarnings("SystemConsoleNull") // Java 22 to 24 give a console with no terminal, which reads the input.
    static String prompt(String whose, String variable) {
        Console console = System.console();
        char[] typed = console == null ? null : console.readPassword("Password of %s: ", whose);
        if (typed == null) throw new SettingException("set " + variable + " to the password of " + whose);
        return new String(typed);
    }

    private Optional<String> localPassword() throws IOException {
        String given = AccessSettings.adminPassword(target.options.settings());
        if (given != null) return Optional.of(given);
        Path file = new PasswordFiles(target.options.home().data()).generated();
        return Files.isReadable(file) ? Optional.of(Files.readString(file).strip()) : Optional.empty();
    }
}
