package dev.muster.server.cli;

import dev.muster.access.login.Administrator;
import dev.muster.access.login.PasswordFiles;
import dev.muster.server.node.DataFolder;
import dev.muster.server.settings.AccessSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code muster admin}. */
@Command(name = "admin", description = "Get back into a node whose administrator's password is lost.")
public final class AdminCommand {
    private static final long POLL_MS = 100;
    private static final int POLLS = 200;

    @Command(
            name = "reset-password",
            description =
                    "Give the administrator the password in MUSTER_ADMIN_PASSWORD, or else a generated one. It needs"
                            + " only the node's data folder, and the node may be running or stopped.")
    void resetPassword(@Mixin HomeOptions options) throws IOException, InterruptedException {
        Path data = options.home().data();
        if (!Files.isDirectory(data))
            throw new IOException("there is no data folder " + data + "; give this command the node's --home");
        String given = AccessSettings.adminPassword(options.settings());
        PasswordFiles files = new PasswordFiles(data);
        files.requestReset(given);
        String password = given != null ? "the one in MUSTER_ADMIN_PASSWORD" : "the one in " + files.generated();
        if (!isInUse(data)) {
            System.out.println(
                    "When the node starts, the password of " + Administrator.NAME + " will become " + password);
            return;
        }
        for (int poll = 0; poll < POLLS && files.isResetPending(); poll++) Thread.sleep(POLL_MS);
        if (files.isResetPending()) {
            throw new IOException(
                    "the node cannot store the password yet, and its log says why; once it can, the password"
                            + " will be " + password);
        }
        System.out.println("The password of " + Administrator.NAME + " is now " + password);
    }

    private static boolean isInUse(Path data) {
        try {
            DataFolder.lock(data).close();
            return false;
        } catch (IOException e) {
            return true;
        }
    }
}
