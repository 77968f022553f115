package dev.muster.access.login;

import dev.muster.access.PrivateFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The files of a node's data folder that are about the administrator's password. Only the folder's owner can read them. */
public record PasswordFiles(Path folder) {
    /** Where a generated password is left for the operator. */
    public Path generated() {
        return folder.resolve("admin-password");
    }

    /** A generated password that another node's may yet beat. */
    Path candidate() {
        return folder.resolve("admin-password.pending");
    }

    /** The hash of a password that the node is to give the administrator. */
    Path reset() {
        return folder.resolve("admin-password.reset");
    }

    /** Has the node set this password, or else a generated one: within a second, or when it next starts. Blocks. */
    public void requestReset(@Nullable String given) throws IOException {
        String password = given != null ? given : Passwords.generate();
        if (given != null) Files.deleteIfExists(generated());
        else write(generated(), password);
        write(reset(), Passwords.hash(password));
    }

    public boolean isResetPending() {
        return Files.exists(reset());
    }

    /** Empty if there is no such file. */
    static String read(Path file) throws IOException {
        try {
            return Files.readString(file).strip();
        } catch (NoSuchFileException e) {
            return "";
        }
    }

    void write(Path file, String secret) throws IOException {
        // Root may run the command for a node that runs as another user.
        boolean root = System.getProperty("user.name", "").equals("root");
        PrivateFile.save(
                file,
                PrivateFile.text(secret + "\n"),
                written -> root ? Files.setOwner(written, Files.getOwner(folder)) : written);
    }
}
