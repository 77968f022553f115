package dev.muster.server.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A file that people edit. */
final class TextFile {
    private TextFile() {}

    /** Empty if there is no such file. Bytes that are not UTF-8, as in a comment saved in GBK, do no harm. */
    static Optional<String> read(Path file) throws IOException {
        if (Files.notExists(file)) return Optional.empty();
        if (Files.isDirectory(file)) throw new SettingException(file + " is a folder, but must be a file");
        String text = new String(Files.readAllBytes(file), UTF_8);
        if (text.indexOf('\0') >= 0)
            throw new SettingException(file + " is not UTF-8 text (is it UTF-16?); save it as UTF-8");
        return Optional.of(text.replace("\uFEFF", ""));
    }
}
