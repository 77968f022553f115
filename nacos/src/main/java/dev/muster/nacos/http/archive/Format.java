package dev.muster.nacos.http.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** The two kinds of zip that Nacos exports. Each holds {@code group/dataId} for every config, and one metadata file. */
enum Format {
    CURRENT(".metadata.yml"),
    /** Keeps only the name of the application. */
    OLD(".meta.yml");

    final String metadataFile;

    Format(String metadataFile) {
        this.metadataFile = metadataFile;
    }

    /** Blocks. */
    ByteString zip(List<Item> items) {
        ByteString.Output bytes = ByteString.newOutput();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Item item : items) {
                zip.putNextEntry(new ZipEntry(item.path()));
                item.content().writeTo(zip);
            }
            // Nacos refuses an old metadata file that is empty.
            if (this == CURRENT || items.stream().anyMatch(OldMetadata::mentions)) {
                zip.putNextEntry(new ZipEntry(metadataFile));
                Writer text = new OutputStreamWriter(zip, UTF_8);
                if (this == CURRENT) YamlMetadata.write(items, text);
                else OldMetadata.write(items, text);
                text.flush();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteString();
    }
}
